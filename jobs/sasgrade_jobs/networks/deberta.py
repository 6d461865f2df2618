"""A DeBERTa-v3 classifier that computes only what its verdict rests on. The verdict is the same.

The network as it is published scores each token against 512 relative positions, of which a short text has few.
And its last layer works on every token, though the classifier reads only the first.
"""

from typing import Any

import torch

from sasgrade_core.measures.entailment import MAX_TOKENS

_LAYOUT = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "type_vocab_size": 0,
}


def is_deberta_classifier(network: Any) -> bool:
    config = network.config
    return (
        all(getattr(config, name, None) == value for name, value in _LAYOUT.items())
        and hasattr(network, "classifier")
        and set(config.pos_att_type) == {"c2p", "p2c"}
        and network.deberta.encoder.conv is None
        and network.deberta.embeddings.embed_proj is None
    )


class LeanDeberta(torch.nn.Module):  # type: ignore[misc]
    """It takes token ids alone, so the texts of a batch must be equally long."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network, encoder = network, network.deberta.encoder
        positions = encoder.get_rel_embedding()
        self.layers = torch.nn.ModuleList(_Layer(layer, positions) for layer in encoder.layer)
        distances = encoder.get_rel_pos(torch.zeros(1, MAX_TOKENS, 1))[0]
        # For each two tokens, the row of their distance in the table of positions.
        self.register_buffer("rows", (distances + len(positions) // 2).clamp(0, len(positions) - 1))

    def forward(self, ids: torch.Tensor) -> Any:
        embeddings, length = self.network.deberta.embeddings, ids.shape[1]
        tokens = embeddings.LayerNorm(embeddings.word_embeddings(ids))
        rows = self.rows[:length, :length]
        used = slice(rows.min(), rows.max() + 1)
        rows = (rows - used.start).expand(ids.shape[0], self.layers[0].heads, -1, -1).contiguous()
        for layer in self.layers[:-1]:
            tokens = layer(tokens, tokens, rows, used)
        first = self.layers[-1](tokens[:, :1], tokens, rows[:, :, :1], used)
        return self.network.classifier(self.network.pooler(first))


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
