"""An artifact as bytes: a line of JSON, and then the code. Reading it runs nothing."""

from __future__ import annotations

import json

from intrinc.artifact.artifact import Artifact, Output
from intrinc.artifact.signature import KernelSignature


def encode(artifact: Artifact) -> bytes:
    """Raises TypeError or ValueError if the target's output is not plain data."""
    details = dict(vars(artifact.output))
    code = details.pop("content")
    is_text = isinstance(code, str)
    signatures = [signature.to_json() for signature in artifact.signatures]
    head = json.dumps({"arch": artifact.arch, "output": details, "is_text": is_text, "signatures": signatures})
    return b"\n".join([head.encode(), code.encode() if is_text else code])


def decode(data: bytes) -> Artifact:
    line, _, code = data.partition(b"\n")
    head = json.loads(line)
    output = Output(code.decode() if head["is_text"] else code, **head["output"])
    return Artifact(head["arch"], output, tuple(map(KernelSignature.from_json, head["signatures"])))
