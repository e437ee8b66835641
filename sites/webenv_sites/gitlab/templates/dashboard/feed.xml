<?xml version="1.0" encoding="utf-8"?>
{% import "parts.html" as parts %}
{% set origin = "http://" ~ visit.request.url.netloc %}
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Activity on Keelson</title>
<id>{{ origin }}/dashboard/activity</id>
<updated>{{ (events[0].created_at if events else visit.now)|replace(" ", "T") }}Z</updated>
{% for event in events %}
<entry>
<id>{{ origin }}/dashboard/activity#{{ event.id }}</id>
<title>{{ event.actor }} {{ parts.deed(event) }} ({{ event.project_path }})</title>
<link href="{{ origin }}{{ event.address or '/' ~ event.project_path }}"/>
<author><name>{{ event.actor }}</name></author>
<updated>{{ event.created_at|replace(" ", "T") }}Z</updated>
</entry>
{% endfor %}
</feed>
