"""Ridge regressions for the probes. People who sat both neutral and smiling teach them to ignore a smile."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from pipeline.core.arrays import Array
from pipeline.hair.appearance import describe_hair
from pipeline.hair.bare import own_hair
from pipeline.hair.choices import FORMS, HAIRLINES, TEXTURES
from pipeline.hair.gallery import studio
from pipeline.hair.head import Head
from pipeline.hair.mesh import LOWER_LIP, UPPER_LIP
from pipeline.hair.probes import LinearProbe
from pipeline.hair.shape import find_outline
from pipeline.perception.perceiver import Perceiver
from pipeline.research.hair import smile_pairs

READINGS = {"texture": (TEXTURES, 0, 20.0), "form": (FORMS, 0, 20.0), "hairline": (HAIRLINES, 1, 5.0)}
"""Each probe's values, its row of `describe_hair`, and its ridge."""
STEADINESS, RENDERED, BALANCE = 2.0, 0.6, 0.3
"""The weights of a smile's change and of a rendered head, and the power to which rare values are raised."""
EXPRESSION_RIDGE, AT_REST, CLOSED = 1.5e-4, (0.6, 0.2), 0.012
"""Then the weights of leaving alone a neutral face, and any whose lips are within these face widths."""


def write_probes(
    heads: dict[str, Head],
    rendered: dict[str, Head],
    labels: dict[str, dict[str, str]],
    perceiver: Perceiver,
    path: Path,
) -> None:
    """`heads` are by the photo's name, and `rendered` by the cut's id."""
    seen = {name: describe_hair(head, own_hair(head), perceiver) for name, head in (heads | rendered).items()}
    changes = np.array([seen[smiling] - seen[neutral] for neutral, smiling in smile_pairs(heads)])
    labels = labels | {name: _label_of(name) for name in rendered}
    probes = {"expression": fit_expression(heads)}
    for key, (values, row, ridge) in READINGS.items():
        names = [name for name in seen if labels.get(name, {}).get(key)]
        classes = np.array([values.index(labels[name][key]) for name in names])
        counts = np.bincount(classes)
        weights = (counts.mean() / counts[classes]) ** BALANCE * np.where(
            np.isin(names, list(rendered)), RENDERED, 1
        )
        features = np.array([seen[name][row] for name in names])
        probes[key] = fit_scores(features, np.eye(len(values))[classes], weights, changes[:, row], ridge)
    tensors = {f"{key}.{part}": value for key, one in probes.items() for part, value in vars(one).items()}
    save_file({name: np.ascontiguousarray(value, np.float32) for name, value in tensors.items()}, path)


def fit_scores(features: Array, wanted: Array, weights: Array, changes: Array, ridge: float) -> LinearProbe:
    """It gives `wanted` for the `features`, and takes no notice of the `changes`."""
    centre, mean = (np.average(values, 0, weights**2) for values in (features, wanted))
    inputs = np.vstack([(features - centre) * weights[:, None], STEADINESS * changes])
    weight = _ridge(inputs, (wanted - mean) * weights[:, None], ridge)
    return LinearProbe(weight, mean - centre @ weight)


def fit_expression(heads: dict[str, Head]) -> LinearProbe:
    """It gives the change in the ratios from neutral to smiling, and nothing for a face at rest."""
    pairs = [[heads[name] for name in pair] for pair in smile_pairs(heads)]
    meshes = np.array([[head.mesh.evened for head in pair] for pair in pairs])
    ratios = np.array([[find_outline(head.mesh, head.labels).ratios for head in pair] for pair in pairs])
    closed = np.array([head.mesh.evened for name, head in heads.items() if _unpaired_at_rest(name, head)])
    centre = meshes[:, 0].mean(0)
    inputs = [
        meshes[:, 1] - meshes[:, 0],
        AT_REST[0] * (meshes[:, 0] - centre),
        AT_REST[1] * (closed - centre),
    ]
    weight = _ridge(np.vstack(inputs), ratios[:, 1] - ratios[:, 0], EXPRESSION_RIDGE)
    return LinearProbe(weight, -centre @ weight)


def _unpaired_at_rest(name: str, head: Head) -> bool:
    lips = head.mesh.frontal(head.mesh.points[[UPPER_LIP, LOWER_LIP]])
    return not name.endswith(("-neutral", "-smiling")) and np.ptp(lips[:, 1]) < CLOSED


def _label_of(cut_id: str) -> dict[str, str]:
    """The studio's head has its own hairline under every cut but those made for a thinner one."""
    cut = studio().cuts[cut_id]
    return {"texture": cut.texture, "form": cut.form or "", "hairline": cut.hairlines[0]}


def _ridge(inputs: Array, first_outputs: Array, ridge: float) -> Array:
    """The rows of `inputs` beyond the outputs should give zero."""
    outputs = np.pad(first_outputs, ((0, len(inputs) - len(first_outputs)), (0, 0)))
    return inputs.T @ np.linalg.solve(inputs @ inputs.T + ridge * np.eye(len(inputs)), outputs)
