"""What a report needs to know about the run that made it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunRecord:
    """The tool's id, the name, title and value of each setting, and the notes on the inputs."""

    tool: str
    settings: list[tuple[str, str, str]]
    notes: list[str]
