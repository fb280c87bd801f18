"""The starter model, built once from the Chit-Chat Challenge dataset (BYU, MIT licence)."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain
from pathlib import Path

from chitchat_dataset import Dataset

from nextword.db.draft import ModelExistsError, drafting
from nextword.pipeline.assemble import write_model
from nextword.pipeline.options import BuildOptions
from nextword.pipeline.progress import silent
from nextword.pipeline.read import text_source
from nextword.text.tokenizer import Tokenizer
from nextword.text.tokens import fold

# A word that fewer people use is likely to be someone's name, or a typo.
LEAST_SENDERS = 4


def build_starter(path: Path) -> None:
    # If another process got there first, its model serves both.
    with suppress(ModelExistsError), drafting(path, replace=False) as draft:
        by_sender = _messages()
        source = text_source("chat", (text for texts in by_sender.values() for text in texts))
        write_model(draft, [source], BuildOptions(only_words=_shared_words(by_sender)), silent)


def _messages() -> dict[str, list[str]]:
    by_sender = defaultdict(list)
    with _without_collection():
        conversations = Dataset().values()
    for conversation in conversations:
        for turn in conversation["messages"]:
            for message in turn:
                if not _is_spam(message["text"].split()):
                    by_sender[message["sender"]].append(message["text"])
    return by_sender


@contextmanager
def _without_collection() -> Iterator[None]:
    """Parsing makes a million objects and no garbage; looking for some would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _is_spam(words: list[str]) -> bool:
    return len(words) >= 6 and len(set(words)) < 0.4 * len(words)


def _shared_words(by_sender: dict[str, list[str]]) -> frozenset[str]:
    tokens = cache(Tokenizer().run)
    senders: Counter[str] = Counter()
    for texts in by_sender.values():
        runs = set(fold(" ".join(texts)).split())
        senders.update(set(chain.from_iterable(map(tokens, runs))))
    return frozenset(word for word, count in senders.items() if count >= LEAST_SENDERS)
