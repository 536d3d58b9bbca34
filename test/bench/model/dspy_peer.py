"""DSPy's BootstrapFewShot with its default sizes, then its reply to each case, read by DSPy. peers.mjs runs it."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, Optional

import dspy
import pydantic
import yaml
from dspy.utils.exceptions import AdapterParseError

prompt_path, base_url, model, max_tokens, concurrency, adapter = sys.argv[1:]
SCALARS = {"str": str, "int": int, "float": float, "bool": bool}
# Its replies hold a marker for each field, so the cap that suits JSON would cut them short.
ROOM = 4


def type_of(notation):
    if isinstance(notation, list):
        return list[type_of(notation[0])]
    if isinstance(notation, str):
        is_choice = notation.startswith("Literal[")
        return Literal[tuple(word.strip() for word in notation[8:-1].split(","))] if is_choice else SCALARS[notation]
    if "$type" in notation:
        return type_of(notation["$type"])
    return pydantic.create_model("Item", **{name: (field_type(one), ...) for name, one in notation.items()})


def option(notation, name):
    return notation.get(name) if isinstance(notation, dict) else None


def field_type(notation):
    is_required = isinstance(notation, list) or option(notation, "$ensure")
    return type_of(notation) if is_required else Optional[type_of(notation)]


def signature_of(prompt):
    fields = {"text": (str, dspy.InputField())}
    for name, notation in prompt["output"].items():
        description = option(notation, "$desc")
        fields[name] = (field_type(notation), dspy.OutputField(**({"desc": description} if description else {})))
    return dspy.make_signature(fields, prompt["instruct"])


def plain(prediction):
    data = pydantic.TypeAdapter(dict).dump_python(prediction.toDict(), mode="json")
    # DSPy writes an absent text as None in its examples, and reads that back as a word.
    return {name: None if value == "None" else value for name, value in data.items()}


def passes(example, prediction, trace=None):
    got = plain(prediction)
    return all(json.dumps(got[name]).lower() == json.dumps(label).lower() for name, label in example.labels().items())


def answer(case):
    try:
        return {"id": case["id"], "data": plain(program(text=case["input"]))}
    except AdapterParseError:
        return {"id": case["id"], "data": None}


settings = {"temperature": 0, "max_tokens": ROOM * int(max_tokens), "cache": False, "timeout": 3600}
dspy.configure(
    lm=dspy.LM(f"openai/{model}", api_base=base_url, api_key="none", **settings),
    # By default DSPy falls back from the one to the other. The figures are for first replies, so each is run alone.
    adapter=dspy.JSONAdapter() if adapter == "json" else dspy.ChatAdapter(use_json_adapter_fallback=False),
)
job = json.load(sys.stdin)
with open(prompt_path, encoding="utf-8") as file:
    student = dspy.Predict(signature_of(yaml.safe_load(file)))
trainset = [dspy.Example(text=case["input"], **case["expect"]).with_inputs("text") for case in job["skipped"]]
program = dspy.BootstrapFewShot(metric=passes, max_errors=len(trainset)).compile(student, trainset=trainset)

first, *others = job["scored"]
with ThreadPoolExecutor(int(concurrency)) as pool:
    for row in [answer(first), *pool.map(answer, others)]:
        print(json.dumps(row))
