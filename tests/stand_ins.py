"""Tiny random models in the published layouts of the real ones. They share the tiny backbone's tokenizer."""

import torch
from tokenizers import decoders, processors
from transformers import (
    AutoTokenizer,
    LlamaConfig,
    LlamaForCausalLM,
    RobertaConfig,
    RobertaForSequenceClassification,
    T5Config,
    T5ForConditionalGeneration,
)

_TOKENS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}


def _save(model, backbone, folder, template=None, chat=False):
    tokenizer = AutoTokenizer.from_pretrained(backbone)
    tokenizer.backend_tokenizer.decoder = decoders.ByteLevel()
    if template:
        tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
            single=template, special_tokens=[("<s>", 0), ("</s>", 2)]
        )
    if chat:
        tokenizer.chat_template = "<s>{{ messages[0].content }}</s>"
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def llama(backbone, folder, seed=0, chat=True):
    torch.manual_seed(seed)
    config = LlamaConfig(
        vocab_size=700,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.15,
        tie_word_embeddings=True,
        **_TOKENS,
    )
    return _save(LlamaForCausalLM(config), backbone, folder, "<s> $A", chat)


def t5(backbone, folder):
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=700, d_model=16, d_kv=8, d_ff=32, num_layers=1, num_heads=2, decoder_start_token_id=1, **_TOKENS
    )
    return _save(T5ForConditionalGeneration(config), backbone, folder, "$A </s>")


def classifier(backbone, folder, labels):
    torch.manual_seed(0)
    config = RobertaConfig.from_pretrained(backbone, id2label=dict(enumerate(labels)), initializer_range=0.5)
    return _save(RobertaForSequenceClassification(config), backbone, folder)


def sentence_encoder(backbone, folder):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(backbone), device="cpu")
    model.max_seq_length = 128
    model.save(str(folder), create_model_card=False)
    return folder
