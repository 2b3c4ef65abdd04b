"""Which maker's family a generator belongs to, by its name in a corpus."""

import re

_FAMILIES = {
    "Claude": r"claude",
    "GPT": r"^(?:chatgpt|gpt-?[345]|o[134]\b|text-(?:davinci|curie|babbage)|openai)",
    "Gemini": r"gemini|gemma|palm",
    "Llama": r"llama",
    "Qwen": r"qwen|qwq",
    "DeepSeek": r"deepseek",
    "Grok": r"grok",
    "Kimi": r"kimi",
    "GLM": r"^glm",
    "Mistral": r"mistral|mixtral|ministral",
    "MiniMax": r"minimax",
}


def generator_family(generator: str | None) -> str | None:
    """None for a generator of no main family."""
    return next((family for family, name in _FAMILIES.items() if re.search(name, (generator or "").lower())), None)
