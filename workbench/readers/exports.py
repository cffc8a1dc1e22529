"""Recognises the workbench's own exports, so that a folder run doesn't read them as more input."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache

from workbench.files import was_edited

APPLICATION = b"danwa-workbench"
"""What our Excel files name as the program that saved them."""

_FILE = rb'\{"file": "[^"]*", (?:"document": [^,]*, )?'
_OFFSETS = rb'\[\{(?:"sentence": \d+, )?"start": \d+, "end": \d+, '
_SIGNATURES = {
    "json": [
        _FILE + rb'"segments": (?:\[\], "phrases"|' + _OFFSETS + rb'"title": .*?, "time": )',
        _FILE + rb'"(?:firings|hits)": (?:\[\]|' + _OFFSETS + rb")",
        _FILE + rb'(?:"text": "(?:[^"\\]++|\\.)*+", )?"sentences": ' + _OFFSETS + rb'.*?"morphemes": ',
        _FILE + rb'(?:"error": ".*"\}\n|"problems": \[|"changed": (?:true|false))',
        rb'\{"texts": \d+, "sentences": \d+, |\{"against": "[^"]*", "edits": |\{"keys": .*?"total": \{',
        rb'\{"keys": .*?"window_morphemes": ',
        rb'\{"rows": \[\{"document": "[^"]*", "morphemes": \d+, "positions"',
        _FILE + rb'"(?:label": "[^"]*", "unit": "(?:hit|row)", "items|agreements": \[\{"labels)": ',
        rb'\{"(?:corpus|folder)": "[^"]*", "documents": \d+, ',
    ],
    "page": [rb'<!doctype html>\n<html lang="ja"(?:.*\n){3}.*style-src .sha256-(?:.*\n){3}<link rel="icon"'],
    "report": [
        rb".+  [\d,]+ sentences?, [\d,]+ segments?, |.+, sentence 1\n.*\n:id |Sentence \d+ {3,}\S+\n\n",
        rb".+  [\d,]+ documents?\nmethod |[\d,]+ texts?, [\d,]+ sentences?, |Fitted on [\d,]+ doc",
        rb"Read [\d,]+ rules? and |No rule or entry differs from |.*hits +share +sentences ",
        r"\S+\.\w+\n +\d+  .*【.*】".encode(),
    ],
    # A sheet with any other column is a labelled corpus.
    "sheet": [
        rb"\xef\xbb\xbf(?:%b)\r?\n" % header.replace(b",", b"[,\t]")
        for header in (
            rb"file,(?:document,)?kind,segment,phrase,.*,speaker,passage",
            rb"file,(?:document,)?sentence,(?:id,surf|label,class,rule),.*,seconds,speaker(?:,partners)?",
            rb"file,document,sentence,start,end,left,text,right(?:,(?:[:?][-\w:]+|rule|output|query))*",
            rb"(?:.*,)?of_morphemes,per_\d+_morphemes(?:,documents,of_documents,dispersion)?|rule,label,class,file,line,.*,on_phrases",
            rb".*,(?:other_rate,log_likelihood|other_dispersion,part,other_part,unit|least_expected,df,unit)",
            rb".*,log_dice,mutual_information|document,morphemes,position|sheet,name,.*,recall_high",
        )
    ],
    "workbook": [rb"(?s:PK.{,400}<Application>%b<)" % APPLICATION],
    "markdown": [rb"# .*\n\n1\. \[.*\]\(#"],
    "chapters": [rb"00:00 |WEBVTT\n\n1\n00:00:00\.000 --> "],
    "conllu": [rb"# newdoc id = (?=[\s\S]*TokenRange=)"],
}

_QUERY_CELL = re.compile(rb'\{(?:"|&quot;)+crc(?:"|&quot;)+: (?:"|&quot;)+[0-9a-f]{8}')

UNMISTAKABLE = ("json", "page", "report", "workbook")
"""The kinds of export that no one else writes in the same form, and that hold no work of the user's."""


def export_kind(head: bytes) -> str | None:
    """Return the kind of export, such as "json" or "sheet", that starts as `head` does, or None."""
    return next((kind for kind, signature in _signatures() if signature.match(head)), None)


@cache
def _signatures() -> list[tuple[str, re.Pattern[bytes]]]:
    return [(kind, re.compile(b"|".join(forms))) for kind, forms in _SIGNATURES.items()]


def is_export(name: str, head: bytes) -> bool:
    """Return whether the file at the path `name`, which starts with `head`, is a result of the workbench.

    Where a user's own file could look the same, as with Markdown or brat's copy of a text, it must also
    have an export's name or be recorded as an unedited output. A corpus draft is never an export. A sheet
    of hits is one even when it has been judged, since its texts are elsewhere.
    """
    kind = export_kind(head)
    if kind in UNMISTAKABLE or _is_hit_sheet(name, head):
        return True
    if kind != "markdown" and name.lower().endswith((".md", ".markdown")):
        return False
    if (edited := was_edited(name)) is not None:
        return not edited
    has_export_name = name.endswith((".outline.md", ".chapters.txt", ".chapters.vtt"))
    return kind == "sheet" or (kind is not None and has_export_name)


def _is_hit_sheet(name: str, head: bytes) -> bool:
    if name.lower().endswith(".xlsx"):
        from zipfile import ZipFile

        with suppress(Exception), ZipFile(name) as archive:  # reading it later reports any damage
            parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"}.intersection(archive.namelist())
            head = b"".join(archive.open(part).read(1 << 16) for part in parts)
    return name.lower().endswith((".csv", ".tsv", ".xlsx")) and bool(_QUERY_CELL.search(head))
