"""Our encoders beside onnxruntime on the same texts, on one core. Needs the reference libraries."""

import os
import time
from pathlib import Path

from silly_memory.embed import libraries
from silly_memory.embed.builtin import Builtin
from silly_memory.store.home import Home
from tests.embed.support import CACHE, ONNX, cosine

FACTS = Path(__file__).parent.parent / "recall" / "data" / "facts.txt"
RUNS = 3


class Onnx:
    def __init__(self):
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(hf_hub_download(ONNX, "onnx/model.onnx"), options)
        self.tokenizer = Tokenizer.from_file(hf_hub_download(ONNX, "tokenizer.json"))
        self.tokenizer.no_padding()

    def encode(self, texts):
        return [self.vector(self.tokenizer.encode(text).ids) for text in texts]

    def vector(self, ids):
        inputs = {"input_ids": [ids], "attention_mask": [[1] * len(ids)], "token_type_ids": [[0] * len(ids)]}
        total = self.session.run(None, inputs)[0][0].sum(axis=0)
        return (total / (total @ total) ** 0.5).tolist()


def timed(encoder, texts):
    start = time.process_time()
    vectors = encoder.encode(texts)
    return time.process_time() - start, vectors


def main():
    libraries.load(Home(os.devnull), "numpy", threads=1)
    from silly_memory.embed.arrays import Arrays

    texts = FACTS.read_text(encoding="utf-8").splitlines()[:6]
    encoders = {"onnxruntime": Onnx(), "numpy": Arrays(CACHE), "builtin": Builtin(CACHE)}
    tokens = sum(len(encoders["builtin"].tokenizer.encode(text)) for text in texts)
    results = {name: min(timed(encoder, texts) for _ in range(RUNS)) for name, encoder in encoders.items()}
    baseline, reference = results["onnxruntime"]
    print(f"{len(texts)} facts, {tokens} tokens, best CPU time of {RUNS}")
    for name, (seconds, vectors) in results.items():
        speed = f"{1000 * seconds / tokens:6.2f} ms per token, {seconds / baseline:5.1f} x onnxruntime"
        print(f"{name:12}{speed}, least cosine {min(map(cosine, vectors, reference)):.4f}")


if __name__ == "__main__":
    main()
