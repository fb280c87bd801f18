"""The second half of an import: records on disk to a model's tables."""

from nextword.db.draft import Draft, write_settings
from nextword.pipeline.arpa.lexicon import Lexicon
from nextword.pipeline.arpa.merge import merge
from nextword.pipeline.arpa.tree import Tree
from nextword.pipeline.batches import Batches
from nextword.pipeline.context_text import ContextTexts
from nextword.pipeline.progress import Progress
from nextword.pipeline.vocabulary import Vocabulary
from nextword.pipeline.workers import Workers
from nextword.pipeline.writer import model_writer


def load_records(
    draft: Draft,
    lexicon: Lexicon,
    batches: Batches,
    order: int,
    workers: Workers,
    progress: Progress,
) -> int:
    """Fill the draft, and say how many n-grams it holds."""
    vocabulary, tree = lexicon.vocabulary, Tree(order)
    texts = ContextTexts(vocabulary, order, workers)
    ngrams = 0
    with model_writer(draft) as writer:
        for merged in workers.map(merge, ((rows, lexicon.token_of) for rows in batches.drain())):
            rows, tokens = tree.grow(merged)
            writer.add_ngrams("ngram (context, cost, word)", rows.ngram)
            writer.add_ngrams("ngram_by_word (context, word, cost)", rows.ngram_by_word)
            writer.add_contexts("context (id, parent, word, followers, backoff)", rows.context)
            texts.add(tokens, rows.context[0])
            ngrams += len(merged.word)
            progress("Loading", batches.drained, len(batches))
        writer.end_ngrams(vocabulary.word_columns(*lexicon.spelling, None))
        texts.write(writer.rest, progress)
        write_settings(writer.rest, _settings(vocabulary, order))
    return ngrams


def _settings(vocabulary: Vocabulary, order: int) -> dict[str, object]:
    return {
        "order": order,
        "language": vocabulary.language,
        "counts": False,
        "keep_text": False,
        "closed_vocabulary": True,  # ARPA has any other word asked about as UNKNOWN
        "first_word": vocabulary.first_word,
    }
