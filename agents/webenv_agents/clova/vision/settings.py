"""Which model stands behind each tool."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Models:
    """Each local model is a name on Hugging Face, or a folder."""

    detector: str = "google/owlvit-base-patch32"
    """For LOC, SEG and FACEDET: an OWL-ViT."""
    matcher: str = "google/siglip-base-patch16-224"
    """For CLASSIFY and SELECT: a SigLIP."""
    answerer: str = "Salesforce/blip-vqa-base"
    """For VQA: a BLIP that answers questions."""
    segmenter: str = "facebook/sam2.1-hiera-tiny"
    """For SEG's masks: a SAM 2."""
    editor: str = ""
    """For REPLACE: a model at an OpenAI-compatible endpoint that edits images."""
    editor_url: str | None = None
    """That endpoint, if it is not the one in OPENAI_BASE_URL."""
