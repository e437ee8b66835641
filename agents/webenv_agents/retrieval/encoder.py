"""Turns texts into unit vectors with a sentence encoder in ONNX. It needs the extra `dense`."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np

from webenv.cache import cache_folder
from webenv.errors import UsageError, install_hint
from webenv_agents.retrieval.ranking import Floats

ENCODER = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256
_BATCH = 16


class Encoder:
    def __init__(self, name: str) -> None:
        """A model on Hugging Face, or a folder, with `onnx/model.onnx` and `tokenizer.json`."""
        try:
            import onnxruntime
            import tokenizers

            weights, vocabulary = _file(name, "onnx/model.onnx"), _file(name, "tokenizer.json")
        except ImportError as error:
            raise UsageError(f"Dense retrieval needs {error.name}: {install_hint('dense')}.") from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Each worker of a run has an encoder, and its browser needs the cores.
        try:
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
        except Exception as error:  # Neither library has a narrower kind.
            raise UsageError(f"Cannot load the encoder {name}: {error}") from error
        tokenizer.truncation = tokenizers.Truncation(_MOST_TOKENS)
        tokenizer.padding = tokenizers.Padding()  # To the longest in a batch. The file's own setting is a fixed length.
        self._tokenizer = tokenizer.compile()
        with weights.open("rb") as file:
            self._cache = cache_folder("embeddings") / f"{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}.db"

    def encode(self, texts: Sequence[str]) -> Floats:
        """A row for each text. Rows are kept on disk, so no text is encoded twice."""
        texts = [text.encode(errors="replace").decode() for text in texts]  # Neither library takes half a character.
        with closing(sqlite3.connect(self._cache, timeout=60)) as kept:
            kept.execute("PRAGMA synchronous = OFF")
            kept.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
            query = "SELECT text, vector FROM vectors WHERE text = ?"
            vectors = dict(row for text in set(texts) for row in kept.execute(query, (text,)))
            missing = sorted(set(texts) - set(vectors), key=len)  # Batches of like length need little padding.
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                new = {text: row.tobytes() for text, row in zip(batch, self._run(batch), strict=True)}
                with kept:
                    kept.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
                vectors |= new
        return np.stack([np.frombuffer(vectors[text], np.float32) for text in texts])

    def _run(self, texts: list[str]) -> Floats:
        """The mean of each text's token vectors."""
        encodings = self._tokenizer.encode_batch(texts)
        ids = np.array([one.ids for one in encodings], np.int64)
        mask = np.array([one.attention_mask for one in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {one.name: inputs[one.name] for one in self._session.get_inputs()})[0]
        return unit((tokens * mask[:, :, None].astype(np.float32)).sum(axis=1))


@cache
def load_encoder(name: str = ENCODER) -> Encoder:
    return Encoder(name)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)


def _file(encoder: str, name: str) -> Path:
    if Path(encoder).is_dir():
        return Path(encoder, name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        kept = try_to_load_from_cache(encoder, name)
        return Path(kept if isinstance(kept, str) else hf_hub_download(encoder, name))
    except Exception as error:  # The kinds vary with the hub's version and its HTTP library.
        reason = str(error).strip().partition("\n")[0]
        raise UsageError(f"{encoder} is no folder, and its {name} cannot be downloaded: {reason}") from error
