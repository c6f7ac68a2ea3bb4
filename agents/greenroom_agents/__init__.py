"""Judgement only: nothing here knows of a database, Slack or a mail server."""

import os

# Read as the libraries start. ONNX Runtime would report to Microsoft, and one text needs no pool of threads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
