description: How headings are put together.
lists:
  # A segment with two subjects may be headed by both, with the first of these between them. A phrase
  # that already holds any of them is never joined to another. With none, nothing is joined.
  joiners: [と, や, 、, 及び, および]
  # A programme has these as its first and last headings, as video chapters do, where those segments are
  # short. It is known by a `heading-welcome`, a `heading-farewell` or a `sign-off`. With an empty list,
  # here or below, such segments are headed by their subjects like any other.
  frame: [オープニング, エンディング]
  # Any other text has this as its first heading, where that segment holds a `heading-greeting` and little else.
  greeting: [冒頭の挨拶]
  # And this as its last, where that segment holds a `heading-thanks` and little else.
  thanks: [結びの挨拶]
  # Or this, where the last segment is short and holds a `heading-summary`.
  summary: [まとめ]
