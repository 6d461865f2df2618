"""The network of ``sasgrade_jobs.networks.deberta`` in PyTorch, in two halves, so that its top can be trained."""

from typing import Any

import torch

from sasgrade_core.measures.entailment import MAX_TOKENS
from sasgrade_jobs.networks.deberta import TOP_LAYERS


class LeanDeberta(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.embeddings, encoder = network.deberta.embeddings, network.deberta.encoder
        positions = encoder.get_rel_embedding()
        layers = torch.nn.ModuleList(_Layer(layer, positions) for layer in encoder.layer)
        self.lower, self.heads = layers[:-TOP_LAYERS], network.config.num_attention_heads
        self.top = Top(layers[-TOP_LAYERS:], network.pooler, network.classifier)
        distances = encoder.get_rel_pos(torch.zeros(1, MAX_TOKENS, 1))[0]
        # For each two tokens, the row of their distance in the table of positions.
        self.register_buffer("rows", (distances + len(positions) // 2).clamp(0, len(positions) - 1))

    def distances(self, texts: torch.Tensor) -> tuple[torch.Tensor, slice]:
        """The part of the table of positions that such texts use, and each two tokens' row in it."""
        rows = self.rows[: texts.shape[1], : texts.shape[1]]
        used = slice(rows.min(), rows.max() + 1)
        return (rows - used.start).expand(texts.shape[0], self.heads, -1, -1).contiguous(), used

    def below_the_top(self, ids: torch.Tensor, rows: torch.Tensor, used: slice) -> Any:
        tokens = self.embeddings.LayerNorm(self.embeddings.word_embeddings(ids))
        for layer in self.lower:
            tokens = layer(tokens, tokens, rows, used)
        return tokens


class Top(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layers: Any, pooler: Any, classifier: Any) -> None:
        super().__init__()
        self.layers, self.pooler, self.classifier = layers, pooler, classifier

    def forward(self, tokens: torch.Tensor, rows: torch.Tensor, used: slice) -> Any:
        for layer in self.layers[:-1]:
            tokens = layer(tokens, tokens, rows, used)
        return self.classifier(self.pooler(self.layers[-1](tokens[:, :1], tokens, rows[:, :, :1], used)))


class _Layer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any, positions: torch.Tensor) -> None:
        super().__init__()
        self.layer, attention = layer, layer.attention.self
        self.heads, self.head_size = attention.num_attention_heads, attention.attention_head_size
        for name, projection in (("position_keys", attention.key_proj), ("position_queries", attention.query_proj)):
            self.register_buffer(name, self._by_head(projection(positions[None])).mT.contiguous().detach())

    def forward(self, asking: torch.Tensor, tokens: torch.Tensor, rows: torch.Tensor, used: slice) -> Any:
        """The new vectors of the ``asking`` tokens, which attend to all."""
        attention = self.layer.attention.self
        queries = self._by_head(attention.query_proj(asking))
        keys, values = self._by_head(attention.key_proj(tokens)), self._by_head(attention.value_proj(tokens))
        by_content = queries @ keys.transpose(2, 3)
        to_position = (queries @ self.position_keys[..., used]).gather(3, rows)
        from_position = (keys @ self.position_queries[..., used]).transpose(2, 3).gather(2, rows)
        weights = ((by_content + to_position + from_position) / (3 * self.head_size) ** 0.5).softmax(3)
        attended = self.layer.attention.output((weights @ values).transpose(1, 2).flatten(2), asking)
        return self.layer.output(self.layer.intermediate(attended), attended)

    def _by_head(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors.reshape(vectors.shape[0], -1, self.heads, self.head_size).transpose(1, 2)
