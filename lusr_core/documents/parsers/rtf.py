from striprtf.striprtf import rtf_to_text


def parse(data: bytes) -> list[str]:
    text = rtf_to_text(data.decode("cp1252", errors="replace"), errors="replace")
    return [text.replace("\n", "\n\n")]  # each line is a paragraph, never a wrapped one
