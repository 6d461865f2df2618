"""llama.cpp's own server on loopback, with a tiny real chat model."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from local_stack import free_port, process, wait_for

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_gguf(file):
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(NAME, f"{name}.json")).read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
    writer.add_token_types([kinds[number in special] for number in range(len(vocabulary))])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_a_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, tensor in load_file(hf_hub_download(NAME, "model.safetensors")).items():
        if "q_proj" in name or "k_proj" in name:  # The two libraries pair a head's dimensions differently.
            tensor = tensor.reshape(-1, 2, half_a_head, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        array = (tensor.half() if tensor.ndim > 1 else tensor.float()).numpy()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), array)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(folder, key):
    write_gguf(folder / "model.gguf")
    port = free_port()
    command = [Path(sys.prefix, "llama/bin/llama-server"), "--model", folder / "model.gguf", "--offline"]
    command += ["--host", "127.0.0.1", "--port", port, "--api-key", key, "--ctx-size", 1024, "--parallel", 1]
    with process(command, {}, folder / "log"):
        wait_for("llama-server", lambda: urlopen(f"http://127.0.0.1:{port}/health", timeout=5))
        yield f"http://127.0.0.1:{port}/v1"
