"""From a baseline and an observation to an outcome. No network, store or clock.

`compare` is the way in. It takes these steps:

1. `alignment` and `narrowing` find the parts that differ.
2. `difference` pairs their objects (`matching`, `sections`) and mutes the `noise`, as does `rotation`.
3. `placeholder` refuses a response that is not the page.
4. `posts`, or else `lists` with `furniture` and `story`, say what is to be told.
5. `flapping` holds back what needs a second check.

The crawl asks the rest itself: `decide`, `due`, `existence`, `redirects` and `rows`.
"""
