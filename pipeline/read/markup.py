"""The prose in Markdown and HTML. Markdown becomes HTML first, so one rule serves both."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser, LexborNode

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_NOT_PROSE = (
    "head, title, script, style, noscript, template, pre, nav, svg, math, iframe, object, audio, "
    "video, canvas, button, select, textarea, rt, rp, [hidden], [role=navigation], "
    ".footnote-ref, .footnote-backref, .headerlink"
)
_INLINE_CODE = frozenset(["code", "kbd", "samp", "tt"])
_INLINE = re.compile(
    "a|abbr|acronym|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|img|ins|label|mark|nobr|q|ruby|s|"
    "small|span|strike|strong|sub|sup|time|u|var|wbr|-comment"
)
# Jekyll's YAML, or Hugo's TOML. A key must open it, since "---" also draws a rule.
_FRONT_MATTER = re.compile(
    r"""\A\s*(?:---[ \t]*\n(?=\n*(?:\#.*\n+)*[\w"' -]+:)|\+\+\+[ \t]*\n)"""
    r"(?s:.*?)^(?:---|\.\.\.|\+\+\+)[ \t]*$",
    re.MULTILINE,
)


@cache
def _markdown(by_line: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    parser = MarkdownIt("commonmark", {"breaks": by_line}).enable(["table", "strikethrough"])
    return parser.use(footnote_plugin).use(tasklists_plugin)


def markdown_prose(text: str, by_line: bool) -> Iterator[str]:
    # Markdown would turn NUL into a visible character.
    body = _FRONT_MATTER.sub("", text.replace("\0", " "))
    return html_prose(_markdown(by_line).render(body), by_line)


def html_prose(html: str, by_line: bool) -> Iterator[str]:
    """Give each paragraph, heading, list item and table cell; by line, <br> ends one too."""
    page = LexborHTMLParser(html)
    for node in reversed(page.css(_NOT_PROSE)):
        node.replace_with(page.create_node("hr" if node.tag in ("pre", "nav") else "span"))
    pieces: list[str] = []
    for piece in _pieces(page.root, by_line):
        if piece is not None:
            pieces.append(piece)
            continue
        if document := " ".join("".join(pieces).split()):
            yield document
        pieces.clear()


def _pieces(root: LexborNode | None, by_line: bool) -> Iterator[str | None]:
    """Walk the page, giving its text and None wherever a document ends."""
    # Not recursive: unclosed tags nest thousands deep in old pages.
    stack = [root]
    after_break = False
    while stack:
        node = stack.pop()
        if node is None:
            yield None
        elif node.tag == "-text":
            text = node.text_content or ""
            after_break = after_break and not text.strip()
            yield text
        elif node.tag == "br":
            yield None if by_line or after_break else " "
            after_break = True
        elif node.tag in _INLINE_CODE:
            # Closing the gap would make neighbours of two words that never were.
            yield None
        else:
            if not _INLINE.fullmatch(node.tag or ""):
                yield None
                stack.append(None)
            stack += reversed(list(node.iter(include_text=True)))
