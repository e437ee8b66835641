"""How often BLIP-VQA, which never saw our drawings, names a photo's object and its colour. It needs the extra `vision`.

The model chooses among our kinds and then among our colours, by the likelihood of each as its whole answer. It is
asked for the colour of what it has just named, so nothing tells it the truth. A picture counts if both are right.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from operator import and_
from pathlib import Path
from random import Random

import numpy as np
import torch
from PIL import Image
from transformers import AutoTokenizer, BlipForQuestionAnswering

from webenv_sites.kit.pictures import COLORS, KINDS, SCENES, Traits, draw
from webenv_tasks.kit.pictures import CLEAR_COLORS

MODEL = "Salesforce/blip-vqa-base"
SIDE, MEAN, SPREAD = 256, (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
SHORTLIST = 8
"""As in BLIP's own ranking, only the answers with the likeliest first tokens are scored whole."""
OTHER_NAMES = {
    **{"grey": ["gray"], "navy": ["navy blue", "dark blue"], "teal": ["turquoise"], "beige": ["tan", "cream"]},
    **{"sofa": ["couch"], "trousers": ["pants"], "cushion": ["pillow"], "bookcase": ["bookshelf"], "tin": ["can"]},
    **{"bicycle": ["bike"], "phone": ["cell phone"], "sneaker": ["shoe"], "t-shirt": ["shirt"], "toy car": ["car"]},
    **{"kettle": ["tea kettle"], "teapot": ["tea pot"], "mug": ["cup"], "saucepan": ["pot"], "frying pan": ["pan"]},
    **{"potted plant": ["plant"], "bouquet": ["flowers"], "game controller": ["controller"], "hoodie": ["sweatshirt"]},
    **{"pump bottle": ["soap dispenser"], "pill bottle": ["medicine"], "pouch": ["bag"], "ball": ["basketball"]},
    **{"chocolate bar": ["chocolate", "candy bar"], "carton": ["milk carton"], "monitor": ["computer monitor"]},
}
"""Everyday and American names. Each stands for one kind or colour only."""
BASIC_COLORS = {"navy": ["blue"], "teal": ["blue", "green"], "beige": ["brown"]}
Answer = tuple[Traits, str, str]
"""A picture, and the kind and colour that the model chose."""


class Viewer:
    def __init__(self) -> None:
        self.model = BlipForQuestionAnswering.from_pretrained(MODEL).eval()
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)

    def look(self, image: Image.Image) -> torch.Tensor:
        pixels = (np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC)) / 255 - MEAN) / SPREAD
        batch = torch.tensor(pixels).permute(2, 0, 1)[None].float()
        return self.model.vision_model(batch, interpolate_pos_encoding=True)[0]

    def choose(self, seen: torch.Tensor, question: str, options: Sequence[str]) -> str:
        ids = self.tokenizer(question, return_tensors="pt").input_ids
        asked = self.model.text_encoder(input_ids=ids, encoder_hidden_states=seen)[0]
        meanings = {name: option for option in options for name in (option, *OTHER_NAMES.get(option, ()))}
        tokens = {name: self.tokenizer(name).input_ids[1:] for name in meanings}
        first = self._next_tokens(asked, torch.zeros((1, 0), dtype=torch.long))[0, 0]
        shortlist = sorted(tokens, key=lambda name: -first[tokens[name][0]])[:SHORTLIST]
        answers = torch.nn.utils.rnn.pad_sequence([torch.tensor(tokens[name]) for name in shortlist], batch_first=True)
        chances = self._next_tokens(asked, answers[:, :-1]).gather(2, answers[..., None])[..., 0]
        return meanings[shortlist[(chances * (answers > 0)).sum(1).argmax()]]

    def _next_tokens(self, asked: torch.Tensor, begun: torch.Tensor) -> torch.Tensor:
        ids = torch.nn.functional.pad(begun, (1, 0), value=self.model.config.text_config.bos_token_id)
        states = asked.expand(len(ids), -1, -1)
        return self.model.text_decoder(input_ids=ids, encoder_hidden_states=states).logits.log_softmax(-1)


def photos(seed: int, count: int) -> list[Traits]:
    """Plain, single and straight, with every kind, colour and scene about equally often."""
    rng = Random(seed)

    def dealt(options: Sequence[str]) -> list[str]:
        return rng.sample(list(islice(cycle(rng.sample(options, len(options))), count)), count)

    return [
        Traits(kind, color, scene=scene)
        for kind, color, scene in zip(*map(dealt, (KINDS, COLORS, SCENES)), strict=True)
    ]


def save_sheet(path: Path, shown: Sequence[Traits], columns: int = 20, side: int = 100) -> None:
    sheet = Image.new("RGB", (columns * side, -(-len(shown) // columns) * side), "white")
    for place, photo in enumerate(shown):
        sheet.paste(draw(photo, side), (place % columns * side, place // columns * side))
    sheet.save(path)


def report(answers: Sequence[Answer]) -> None:
    kind = [said == photo.kind for photo, said, _ in answers]
    color = [said == photo.color for photo, _, said in answers]
    basic = [said in (photo.color, *BASIC_COLORS.get(photo.color, ())) for photo, _, said in answers]
    both = list(map(and_, kind, color))
    rows = {
        "Object": kind,
        "Colour, exactly": color,
        "Both, the colour exactly": both,
        "Both, where navy, teal and beige may be called by their basic colours": list(map(and_, kind, basic)),
        "Both, of the pictures in the colours that goals name": [
            right for right, (photo, _, _) in zip(both, answers, strict=True) if photo.color in CLEAR_COLORS
        ],
    }
    print("\n| Named rightly | Pictures | Share |\n|---|---|---|")
    for name, rights in rows.items():
        print(f"| {name} | {sum(rights)} of {len(rights)} | {sum(rights) / max(len(rights), 1):.1%} |")
    pairs = [pair for photo, *said in answers for pair in zip((photo.kind, photo.color), said, strict=True)]
    mistakes = Counter(f"{truth} as {word}" for truth, word in pairs if truth != word)
    print("\nMistaken:", ", ".join(f"{mistake} ({times})" for mistake, times in mistakes.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--sheet", type=Path, help="where to save a contact sheet of the pictures")
    arguments = parser.parse_args()
    shown = photos(arguments.seed, arguments.count)
    if arguments.sheet:
        save_sheet(arguments.sheet, shown)
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    viewer, answers = Viewer(), []
    for photo in shown:
        seen = viewer.look(draw(photo, 400))
        kind = viewer.choose(seen, "what is this object?", KINDS)
        color = viewer.choose(seen, f"what color is the {kind}?", COLORS)
        print(f"{photo.color} {photo.kind} ({photo.scene}): {color} {kind}", flush=True)
        answers.append((photo, kind, color))
    report(answers)


if __name__ == "__main__":
    main()
