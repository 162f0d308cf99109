"""A language model behind a command that reads a question and prints an answer."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from silly_memory.errors import SillyMemoryError
from silly_memory.privacy.redact import redact
from silly_memory.system import native

TIMEOUT_SECONDS = 300
LONGEST_ANSWER = 200_000
LONGEST_COMPLAINT = 300


@dataclass(frozen=True)
class Program:
    title: str
    words: Sequence[str]
    files: Mapping[str, str] = field(default_factory=dict)  # written into the folder that it runs in
    tool: str = ""  # its name, if it is an agent tool

    def ask(self, question: str) -> str:
        """It runs in a folder of its own, with our hooks silenced so that it cannot feed itself back to us."""
        with tempfile.TemporaryDirectory() as folder:
            for name, text in self.files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text, encoding="utf-8")
            command = [native.find_program(self.words[0]), *self.words[1:]]
            environment = {**os.environ, "PWD": folder, "SILLY_MEMORY": "off", "SILLY_MEMORY_SILENT": "1"}
            try:
                done = native.run(command, question.encode(errors="replace"), environment, TIMEOUT_SECONDS, folder)
            except subprocess.TimeoutExpired:
                raise SillyMemoryError(f"{self.title} gave no answer in {TIMEOUT_SECONDS} seconds") from None
            except OSError as error:
                raise SillyMemoryError(f"{self.title} could not be started: {error}") from None
        answer, complaint = (output[:LONGEST_ANSWER].decode(errors="replace") for output in (done.stdout, done.stderr))
        if done.returncode:
            cause = " ".join(redact(complaint.strip() or answer).split())[-LONGEST_COMPLAINT:]
            raise SillyMemoryError(f"{self.title} failed with exit code {done.returncode}: {cause}")
        return answer
