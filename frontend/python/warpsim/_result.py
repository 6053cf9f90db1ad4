"""What a launch has found. The fields are those of the JSON report."""

import html
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Site:
    """One thread at one line."""

    file: str
    line: int
    source: str
    label: str
    block: tuple[int, ...]
    thread: tuple[int, ...]


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str
    message: str
    hint: str
    count: int
    notes: tuple[str, ...]
    sites: tuple[Site, ...]


def _finding(data: Mapping[str, Any]) -> Finding:
    sites = tuple(
        Site(site["file"], site["line"], site["source"], site["label"], tuple(site["block"]), tuple(site["thread"]))
        for site in data["sites"]
    )
    return Finding(data["kind"], data["severity"], data["message"], data["hint"], data["count"], tuple(data["notes"]), sites)


def as_frame(page: str) -> str:
    """The frame keeps the viewer's script and style apart from the notebook's."""
    style = "width: 100%; height: 720px; border: 0"
    return f'<div><iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe></div>'


@dataclass(frozen=True)
class Result:
    """As a string, it is what the command line shows. In a notebook it is the viewer."""

    findings: tuple[Finding, ...]
    suppressed: tuple[Finding, ...]
    stats: Mapping[str, float]
    printed: str
    messages: str
    html: Callable[[], str] = field(repr=False, compare=False)
    """Gives the viewer's page. For that the launch is repeated, from the same inputs."""

    @classmethod
    def _of(cls, report: str, printed: bytes, messages: bytes, page: Callable[[], str]) -> "Result":
        data = json.loads(report)
        findings, suppressed = (tuple(map(_finding, data[key])) for key in ("findings", "suppressed"))
        texts = printed.decode(errors="replace"), messages.decode(errors="replace")
        return cls(findings, suppressed, data["stats"], *texts, page)

    @property
    def ok(self) -> bool:
        """Whether no finding is an error."""
        return all(finding.severity != "error" for finding in self.findings)

    def __str__(self) -> str:
        return self.printed + self.messages

    def _repr_html_(self) -> str:
        return as_frame(self.html())
