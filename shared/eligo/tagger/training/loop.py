"""The training loop. Each step is seeded by its number, so a resumed run ends where an unbroken one does."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from eligo.tagger.training.batches import Batch, Sample
from eligo.tagger.training.form_batches import FormBatch, FormSample
from eligo.tagger.training.form_losses import form_loss
from eligo.tagger.training.losses import batch_loss, encoded, rehearsal_loss
from eligo.tagger.training.network import Network

WARM_UP_SHARE = 0.05
FINAL_RATE_SHARE = 0.1
# The model that comes out is a moving average of the weights over about this share of the steps.
AVERAGED_SHARE = 0.12
AVERAGE_EVERY = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    learning_rate: float = 2e-4
    head_learning_rate: float = 1.5e-3
    form_learning_rate: float = 1.5e-3
    # Only the heads for forms learn, from the base's own states. That is five times as quick, and changes no entity.
    forms_only: bool = False
    # So many of the encoder's lowest layers, and its inputs with them, stay as they are. That shortens each step.
    frozen_layers: int = 0
    batch_pieces: int = 384
    seed: int = 0
    # For the encoder and the LSTMs. It is quicker on a processor that has bfloat16, and far slower on any other.
    bfloat16: bool = False


# For a model that already tags, and should not forget how.
ADAPTING = Schedule(learning_rate=5e-5, head_learning_rate=7e-4, form_learning_rate=3e-4)


class Trainer:
    def __init__(
        self,
        network: Network,
        batches: Sequence[Sequence[Sample | FormSample]],
        schedule: Schedule,
        mask_piece: int,
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(self.device)
        self.batches = batches
        self.schedule = schedule
        self.done = 0
        self._mask_piece = mask_piece
        self._base = copy.deepcopy(network).eval()
        if schedule.bfloat16:
            # The fused kernel sets up a product for every head of every text, which costs more than a short text does.
            network.encoder.set_attn_implementation("eager")
        if schedule.frozen_layers:
            lowest = (".embeddings.", *(f".layer.{layer}." for layer in range(schedule.frozen_layers)))
            for name, weight in network.named_parameters():
                if name.startswith(("shape.", "hint_input.")) or any(part in name for part in lowest):
                    weight.requires_grad = False
        # A batch touches a few hundred rows of the piece table, which is half of all the weights.
        table = network.encoder.get_input_embeddings()
        table.sparse = True
        encoder = [weight for weight in network.encoder.parameters() if weight is not table.weight]
        self._weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        heads = [weight for name, weight in self._weights.items() if not name.startswith(("encoder.", "forms."))]
        forms = [weight for name, weight in self._weights.items() if name.startswith("forms.")]
        if schedule.forms_only:
            self._weights = {name: weight for name, weight in self._weights.items() if name.startswith("forms.")}
        self._dense = encoder + heads + forms
        groups: list[dict[str, Any]] = [{"params": encoder}, {"params": heads, "lr": schedule.head_learning_rate}]
        groups += [{"params": forms, "lr": schedule.form_learning_rate}] if forms else []
        self._optimizers = (
            torch.optim.AdamW(groups, lr=schedule.learning_rate, betas=(0.9, 0.99), weight_decay=0.02, fused=True),
            torch.optim.SparseAdam([table.weight], lr=schedule.learning_rate),
        )
        self._peaks = [(group, group["lr"]) for optimizer in self._optimizers for group in optimizer.param_groups]
        self._average = {name: weight.detach().clone() for name, weight in self._weights.items()}

    def steps(self) -> Iterator[float]:
        """Train on the batches that are left, giving the loss for each piece after every one."""
        self.network.train()
        while self.done < len(self.batches):
            loss = self._step(self.batches[self.done])
            self.done += 1
            if self.done % AVERAGE_EVERY == 0 or self.done == len(self.batches):
                self._update_average()
            yield loss

    def _step(self, samples: Sequence[Sample | FormSample]) -> float:
        torch.manual_seed(self.schedule.seed * 1_000_003 + self.done)
        progress = (self.done + 1) / len(self.batches)
        for group, peak in self._peaks:
            group["lr"] = peak * min(progress / WARM_UP_SHARE, 1 - (1 - FINAL_RATE_SHARE) * progress)
        loss = self._loss(samples) / sum(sample.size for sample in samples)
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._dense, 1.0)
        for optimizer in self._optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    def _loss(self, samples: Sequence[Sample | FormSample]) -> Tensor:
        encode = partial(encoded, self.network, mask_piece=self._mask_piece, bfloat16=self.schedule.bfloat16)
        passages = [sample for sample in samples if isinstance(sample, FormSample)]
        if not (passages and self.network.forms):
            batch = Batch([sample for sample in samples if isinstance(sample, Sample)], self.device)
            return batch_loss(self.network, encode(batch), batch)
        forms = FormBatch(passages, self.device)
        states = [run.earlier() if self.schedule.forms_only else encode(run) for run in forms.runs]
        loss = form_loss(self.network.forms, states, forms, bfloat16=self.schedule.bfloat16)
        for run, own in zip(forms.runs, states, strict=True):
            if run.samples[0].earlier is not None and not self.schedule.forms_only:
                loss = loss + rehearsal_loss(self.network, self._base, own, run)
        return loss

    def _update_average(self) -> None:
        share = min(1.0, AVERAGE_EVERY / (AVERAGED_SHARE * self.done))
        for name, weight in self._weights.items():
            self._average[name].lerp_(weight.detach(), share)

    def finish(self) -> Network:
        """The averaged network, on the CPU and ready to be exported."""
        self.network.load_state_dict(self._average, strict=False)
        return self.network.cpu().eval()

    def save(self, path: Path) -> None:
        """Write all that `restore` needs, as safetensors."""
        tensors = {"done": torch.tensor(self.done)}
        tensors |= {f"weight/{name}": weight.detach() for name, weight in self._weights.items()}
        tensors |= {f"average/{name}": weight for name, weight in self._average.items()}
        for number, optimizer in enumerate(self._optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer{number}/{index}/{key}": torch.as_tensor(value) for key, value in state.items()}
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, path)

    def restore(self, path: Path) -> None:
        tensors = load_file(path, device=str(self.device))

        def under(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): t.clone() for name, t in tensors.items() if name.startswith(prefix)}

        self.done = int(tensors["done"])
        self.network.load_state_dict(under("weight/"), strict=False)
        self._average = under("average/")
        for optimizer, prefix in zip(self._optimizers, ("optimizer0/", "optimizer1/"), strict=True):
            state: dict[int, dict[str, Tensor | int]] = {}
            for name, tensor in under(prefix).items():
                index, key = name.split("/")
                counted = key == "step" and isinstance(optimizer, torch.optim.SparseAdam)
                state.setdefault(int(index), {})[key] = int(tensor) if counted else tensor
            optimizer.load_state_dict({"state": state, "param_groups": optimizer.state_dict()["param_groups"]})
        groups = [group for optimizer in self._optimizers for group in optimizer.param_groups]
        self._peaks = [(group, peak) for group, (_, peak) in zip(groups, self._peaks, strict=True)]
