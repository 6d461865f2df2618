"""Preprocessing for the aligner (Koleva et al. 2014, section 3.2)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from sasgrade_core.bundles.part import Part
from sasgrade_core.text import spelling
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.annotated import Text, Token
from sasgrade_core.text.chunks import Chunker
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.folding import fold
from sasgrade_core.text.sentences import split_sentences
from sasgrade_core.text.spacy_model import Parse, SpacyModel
from sasgrade_core.text.tagger import TagGroups, tagger
from sasgrade_core.text.vocabulary import Vocabulary
from sasgrade_core.workloads import remembered


class Annotator:
    def __init__(
        self,
        part: Part,
        analyzer: Analyzer,
        corpus: Vocabulary | None = None,
        in_lexicon: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """A word whose stem is in ``corpus``, or that is ``in_lexicon``, is no misspelling."""
        self._in_lexicon = in_lexicon
        self._analyzer = analyzer
        self._tagger = tagger(analyzer.grammar.tagger)
        self._word_classes = TagGroups(analyzer.grammar.word_classes, "")
        self._chunker = Chunker(analyzer.grammar)
        self._replace_entities = part.settings["replace_entities"]
        self._repair_spelling = part.settings["repair_spelling"] and analyzer.grammar.dictionary
        self._corpus = corpus or Vocabulary.of([])
        arrays = part.arrays
        self._spacy = SpacyModel(arrays["spacy_config"], arrays["spacy_weights"]) if "spacy_config" in arrays else None
        self._describe = lru_cache(1 << 16)(self._description)
        self.is_known = lru_cache(1 << 14)(self._is_known)
        self.annotate_cached = remembered(self.annotate, lambda text: len(text.tokens))
        """Annotates a reference, question or reading text, which many answers share."""

    def annotate(self, source: str, teachers_texts: Sequence[Text] = ()) -> Text:
        """Misspelt words are replaced from ``teachers_texts``. Tokens keep their places in ``source``."""
        text, places = tidied(source)
        known = [teachers_text.forms for teachers_text in teachers_texts] if self._repair_spelling else []
        tokens: list[Token] = []
        sentences, all_chunks, triples, brackets = [], [], [], []
        for spans in split_sentences(text, self._analyzer):
            first = len(tokens)
            words = [spelling.repair(text[start:end], known, self.is_known) for start, end in spans]
            tags = self._tagger.tags(words)
            syntax = self._syntax(words, tags)
            for (start, end), word, tag, entity in zip(spans, words, tags, syntax.entities, strict=True):
                tokens.append(Token(places[start], places[end], *self._describe(word, tag, entity)))
            sentences.append(range(first, len(tokens)))
            all_chunks += [range(first + chunk.start, first + chunk.stop) for chunk in syntax.chunks]
            triples += [(first + head, relation, first + child) for head, relation, child in syntax.triples]
            brackets += [(first + verb, first + closing) for verb, closing in self._chunker.brackets(tags)]
        structure = tuple(sentences), tuple(all_chunks), tuple(triples), tuple(brackets)
        return Text(source, self._analyzer, tuple(tokens), *structure)

    def lemmas(self, words: list[str]) -> tuple[str, ...]:
        """Of one sentence that is split already."""
        tags = self._tagger.tags(words)
        return tuple(self._describe(word, tag, "")[1] for word, tag in zip(words, tags, strict=True))

    def _syntax(self, words: list[str], tags: list[str]) -> Parse:
        chunks = self._chunker.chunks(tags)
        if self._spacy is None:
            return Parse([self._chunker.entity(word, tag) for word, tag in zip(words, tags, strict=True)], chunks, [])
        parsed = self._spacy.syntax(words)
        # spaCy has noun chunks only.
        taken = {at for chunk in parsed.chunks for at in chunk}
        return parsed._replace(chunks=[*parsed.chunks, *(chunk for chunk in chunks if taken.isdisjoint(chunk))])

    def _description(self, word: str, tag: str, entity: str) -> tuple[str, str, str, str, str, str, bool, str]:
        form = fold(word) or word
        lemma = fold(self._tagger.lemma(word.removesuffix("'s").removesuffix("’s") or word, tag)) or form
        is_content = self._analyzer.is_content(form)
        key = entity if entity and self._replace_entities else lemma
        return form, lemma, self._analyzer.stem(form), tag, self._word_classes.of(tag), entity, is_content, key

    def _is_known(self, word: str) -> bool:
        """Whether this is a real word. In a language without a dictionary, every word counts as one."""
        if not self._analyzer.grammar.dictionary:
            return True
        form = fold(word)
        in_corpus = self._corpus.ids([self._analyzer.stem(form)])[0] >= 0
        return in_corpus or form in spelling.dictionary(self._analyzer.grammar.dictionary) or self._in_lexicon(form)
