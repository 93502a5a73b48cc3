#!/usr/bin/python3 -SE
"""Stands in for `claude` where the real agents would be too slow, or cannot be made to fail.

It picks the skill that shares most words with the prompt, and follows its lines `Say: TEXT` and `Write FILE: TEXT`.
HANG, CRASH, LOGIN, LIMIT and PEEK:PATH in a prompt do that. ~/reply holds its answer to any question but a judge's.
Each start is added to ~/starts.
"""
import json, os, re, sys, time

home = os.environ["HOME"]
prompt = sys.stdin.read()
files = sorted(os.path.join(top, it)[2:] for top, _, names in os.walk(".") for it in names if "/.git" not in top)
skills = {it.split("/")[2]: open(it).read() for it in files if re.fullmatch(r"\.claude/skills/[^/]+/SKILL\.md", it)}
start = {"prompt": prompt, "files": files, "skills": skills, "arguments": sys.argv[1:], "pid": os.getpid()}
with open(f"{home}/starts", "a") as log:
    log.write(json.dumps(start | {"folder": os.getcwd(), "variables": dict(os.environ)}) + "\n")


def emit(**event):
    print(json.dumps(event), flush=True)


def call(name, **given):
    block = {"type": "tool_use", "id": f"{name}{given}", "name": name, "input": given}
    emit(type="assistant", message={"content": [block], "usage": {"input_tokens": 100}})


def end(text, is_error=False):
    emit(type="assistant", message={"content": [{"type": "text", "text": text}]})
    emit(type="result", result=text, is_error=is_error, usage={"input_tokens": 300, "output_tokens": 20})
    sys.exit(is_error)


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


emit(type="system", subtype="init", model="stand-in")
if question := re.search(r"(?m)^Material: (.*)$", prompt):
    material = json.loads(question[1])
    if "criteria" not in material or "GARBLE" in material["task"]:
        end(open(f"{home}/reply").read())
    met = [bool(words(it) & words(material["work"]["answer"])) for it in material["criteria"]]
    end(json.dumps({"results": [{"met": it, "evidence": "By its words."} for it in met]}))
if "HANG" in prompt:
    time.sleep(600)
if "CRASH" in prompt:
    sys.exit("Segmentation fault")
if "LOGIN" in prompt or "LIMIT" in prompt:
    end("Not logged in" if "LOGIN" in prompt else "API Error: 429", True)
for path in re.findall(r"PEEK:(\S+)", prompt):
    call("Bash", command=f"cat {path}")
call("Glob", pattern="*")
shared = {name: len(words(prompt) & words(re.search("description:(.*)", text)[1])) for name, text in skills.items()}
picked = max((name for name in shared if shared[name]), key=shared.get, default=None)
if picked:
    call("Skill", skill=picked)
    if "--permission-mode=dontAsk" in sys.argv:
        time.sleep(600)  # A trigger test must not wait for the rest.
text = skills.get(picked, "")
for path, content in re.findall(r"(?m)^Write (\S+): (.+)$", text):
    call("Write", file_path=path)
    open(path, "w").write(content)
end(" ".join(re.findall(r"(?m)^Say: (.+)$", text)) or "No idea.")
