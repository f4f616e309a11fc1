"""Train the finder on stored tiles, and write it as ONNX: python -m training.train FOLDER STEPS OUT.onnx"""

import copy
import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

BATCH, PEAK_RATE = 12, 5e-3
FINE, MIDDLE, COARSE = 24, 48, 48  # channels at a half, a quarter and an eighth of the plan's size


def layer(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class Finder(nn.Module):
    """A small U-Net. For each cell it gives the logit that a base is centred there, the offset, and the log size."""

    def __init__(self) -> None:
        super().__init__()
        self.stem, self.hinted = layer(6, FINE, 4, 2), nn.Conv2d(4, MIDDLE, 1)
        self.fine, self.down = layer(FINE, FINE), layer(FINE, MIDDLE, 3, 2)
        self.middle = nn.Sequential(layer(MIDDLE, MIDDLE), layer(MIDDLE, MIDDLE))
        self.coarse = nn.Sequential(layer(MIDDLE, COARSE, 3, 2), layer(COARSE, COARSE), layer(COARSE, MIDDLE))
        self.joined, self.narrowed = layer(MIDDLE, MIDDLE), layer(MIDDLE, FINE, 1)
        self.head = nn.Sequential(layer(FINE, FINE), nn.Conv2d(FINE, 4, 1))
        self.head[1].bias.data[0] = -4.0

    def forward(self, pictures: Tensor, hints: Tensor) -> Tensor:
        fine = self.fine(self.stem(pictures))
        middle = self.down(fine) + self.hinted(hints)
        middle = middle + self.middle(middle)
        middle = self.joined(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.head(fine + functional.interpolate(self.narrowed(middle), scale_factor=2.0))


def loss_of(answer: Tensor, targets: Tensor) -> Tensor:
    """CenterNet's focal loss on the heat, and an L1 loss on the offset and size near each centre."""
    logits, heat, weight = answer[:, 0], targets[:, 0], targets[:, 4]
    chance, is_centre = logits.sigmoid(), heat == 1
    missed = -functional.logsigmoid(logits) * (1 - chance) ** 2
    phantom = -functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * weight
    near = heat * (heat > 0.3)
    errors = (answer[:, 1:] - targets[:, 1:4]).abs()
    placing = ((errors[:, 0] + errors[:, 1] + 2 * errors[:, 2]) * near).sum() / near.sum().clamp(1)
    return torch.where(is_centre, missed, phantom).sum() / is_centre.sum().clamp(1) + placing


def varied(pictures: Tensor, hints: Tensor, targets: Tensor, rng: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """Mirror and turn a batch, and swap its colours."""
    colours = rng.permutation(3).tolist()
    pictures = pictures[:, [*colours, *(3 + colour for colour in colours)]]
    for axis in (0, 1):
        if rng.random() < 0.5:
            pictures, targets = pictures.flip(3 - axis), targets.flip(3 - axis)
            hints[:, axis] *= -1
            targets[:, 1 + axis] *= -1
    if rng.random() < 0.5:
        pictures, hints, targets = pictures.mT, hints[:, [1, 0, 2, 3]], targets.mT[:, [0, 2, 1, 3, 4]]
    return pictures.bfloat16().contiguous(memory_format=torch.channels_last), hints, targets.float()


def train(folder: Path, steps: int) -> Finder:
    torch.manual_seed(0)
    rng, shards = np.random.default_rng(0), [np.load(path) for path in sorted(folder.glob("*.npz"))]
    data = [[tile for shard in shards for tile in shard[key]] for key in ("pictures", "hints", "targets")]
    network = Finder().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, steps, pct_start=0.08, anneal_strategy="linear"
    )
    losses, began_s = [], time.monotonic()
    for step in range(1, steps + 1):
        rows = rng.integers(len(data[0]), size=BATCH)
        pictures, hints, targets = (torch.from_numpy(np.stack([part[row] for row in rows])) for part in data)
        pictures, hints, targets = varied(pictures, hints, targets, rng)
        with torch.autocast("cpu"):
            answer = network(pictures, hints)
        loss = loss_of(answer.float(), targets)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"Step {step}: loss {np.mean(losses[-250:]):.3f}, {time.monotonic() - began_s:.0f} s", flush=True)
    return network


def export(network: Finder, path: Path) -> None:
    example = torch.zeros(1, 6, 128, 128), torch.zeros(1, 4, 32, 32)
    sizes = {name: {2: f"{name} rows", 3: f"{name} columns"} for name in ("pictures", "hints")}
    network = copy.deepcopy(network).to(memory_format=torch.contiguous_format).eval()
    torch.onnx.export(
        network, example, path, input_names=list(sizes), dynamic_axes=sizes, opset_version=13, dynamo=False
    )


if __name__ == "__main__":
    export(train(Path(sys.argv[1]), int(sys.argv[2])), Path(sys.argv[3]))
