<?xml version="1.0" encoding="utf-8"?>
{% import "parts.html" as parts with context %}
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:webwatch:feed:{{ id|e }}</id>
  <title>{{ title }}</title>
  <updated>{{ updated|e }}</updated>
  <author><name>webwatch</name></author>
  <link rel="self" href="{{ origin|e }}{{ url('/feed.atom', site=site, subject=subject, q=q) }}"/>
  <link href="{{ origin|e }}{{ url('/search', q=q) if q else url('/', site=site, subject=subject) }}"/>
  {% for change in entries %}
  {% set own = origin|e + url("/changes", change.id) %}
  <entry>
    <id>urn:webwatch:change:{{ change.id|urlencode|e }}</id>
    <title>{{ {"updated": "[%s] " % _("Edited"), "removed": "[%s] " % _("Taken down")}.get(change.kind, "") }}{{ change.title or change.url }}</title>
    <updated>{{ change.detected|e }}</updated>
    <author><name>{{ change.site }}</name></author>
    {% if change.url is link %}<link href="{{ change.url }}"/>{% endif %}
    {% if change.page %}<link rel="related" href="{{ own }}"/>{% endif %}
    {% for file in change.attachments if file.url is link %}<link rel="enclosure" title="{{ file.name }}" href="{{ file.url }}"/>{% endfor %}
    {% for name in change.subjects %}<category term="{{ name }}"/>{% endfor %}
    {% if change.summary %}<summary>{{ change.summary|join(" ") }}</summary>{% endif %}
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
      {% if change.kind == "updated" and change.edits %}
      {% for edit in change.edits[:50] %}<p>{{ parts.diff(edit|clipped, 120) }}</p>{% endfor %}
      {% else %}
      {% for line in (mask(change.text or change.added|join("\n"))|truncate(5000)).splitlines() %}<p>{{ line }}</p>{% endfor %}
      {% endif %}
    </div></content>
  </entry>
  {% endfor %}
</feed>
