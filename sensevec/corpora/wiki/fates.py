"""What can become of a link."""

PLACED, TEMPLATE, TABLE, REFERENCE, CAPTION, NAMESPACE, SECTION, BROKEN, PLAIN = range(9)

FATES = {
    "placed": "",
    "template": "in a template",
    "table": "in a table",
    "reference": "in a reference",
    "caption": "in a picture's caption or a gallery",
    "namespace": "to a file, a category or another wiki, not to an article",
    "section": "to a section of its own page",
    "broken": "in or after broken markup",
    "plain": "written as plain words, for --links none",
}
"""In the order of the numbers above."""
