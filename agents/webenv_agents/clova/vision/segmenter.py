"""SAM 2, which outlines the object in a box."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from webenv_agents.clova.vision.frozen import Frozen, digest_of
from webenv_agents.clova.vision.regions import Box

# Its own processor needs torchvision, only to do this.
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


class Segmenter(Frozen):
    setting = "segmenter"
    kind, types = "Sam2Model", ("sam2", "sam2_video")
    memory = 4

    def outline(self, picture: Image.Image, boxes: Sequence[Box]) -> list[Image.Image]:
        import torch

        side = self.model.config.prompt_encoder_config.image_size
        seen, masks = self.remembered(digest_of(picture), lambda: self._look(picture, side)), []
        for box in boxes:
            scaled = torch.tensor([[box]]) * side / torch.tensor(picture.size * 2)
            with self.lock:
                logits = self.model(image_embeddings=seen, input_boxes=scaled, multimask_output=False).pred_masks
            enlarged = Image.fromarray(logits[0, 0, 0].numpy()).resize(picture.size, Image.Resampling.BILINEAR)
            masks.append(Image.fromarray(np.asarray(enlarged) > 0))
        return masks

    def _look(self, picture: Image.Image, side: int) -> Any:
        import torch

        pixels = np.asarray(picture.resize((side, side), Image.Resampling.BILINEAR), np.float32) / 255
        return self.model.get_image_embeddings(torch.tensor((pixels - _MEAN) / _SPREAD).permute(2, 0, 1)[None])
