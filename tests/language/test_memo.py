from webwatch.language import memo


def test_a_result_is_remembered_until_the_memo_is_full(monkeypatch):
    monkeypatch.setattr(memo, "MAX_REMEMBERED", 2)
    derived = []
    upper = memo.remembered(lambda word: derived.append(word) or word.upper())
    assert "".join(map(upper, "ababcca")) == "ABABCCA"
    assert derived == list("abca")
