"""Alert rules: the list, the form, and test messages."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from webwatch.alerts.backlog import backlog
from webwatch.alerts.filters import filter_error
from webwatch.analysis import subjects
from webwatch.config.schema import Alert
from webwatch.model.base import WebwatchError
from webwatch.web import edits, forms
from webwatch.web.channels import apprise_address, label
from webwatch.web.visit import Current, Visit

router = APIRouter()


class Destination(BaseModel):
    to: str = ""
    password: str = ""
    server: str = ""
    test: bool = False
    """The button that was pressed sends a test, and saves nothing."""

    def channels(self) -> list[str]:
        return [apprise_address(typed, self.password, self.server) for typed in self.to.split()]


class RuleForm(Destination):
    name: str = ""
    match: str = ""
    sites: list[str] = []
    subjects: list[str] = []
    digest: str = ""
    removals: bool = False
    health: bool = False


@router.get("/alerts")
def rules(visit: Current) -> Response:
    return _rules(visit, {})


@router.get("/new-alert")
def new(visit: Current, match: str = "", site: str = "") -> Response:
    return _form(visit, None, RuleForm(match=match, sites=[site], health=True))


@router.post("/new-alert")
def create(visit: Current, typed: Annotated[RuleForm, Form()]) -> Response:
    return _submit(visit, None, typed)


@router.get("/alerts/{name}")
def show(visit: Current, name: str) -> Response:
    rule = visit.rule(name)
    return _form(visit, rule, RuleForm(**{key: getattr(rule, key) for key in edits.RULE_KEYS}))


@router.post("/alerts/{name}")
def change(visit: Current, name: str, typed: Annotated[RuleForm, Form()]) -> Response:
    return _submit(visit, visit.rule(name), typed)


@router.post("/alerts/{name}/test")
def test(visit: Current, name: str) -> Response:
    try:
        edits.try_rule(visit, visit.rule(name))
    except WebwatchError as error:
        return _rules(visit, {name: forms.problems(error, ("to",), "to")["to"]})
    return visit.go("/alerts", "sent")


@router.post("/alerts/{name}/remove")
def remove(visit: Current, name: str) -> Response:
    edits.remove(visit, "alerts", visit.rule(name).name)
    return visit.go("/alerts", "removed")


def _rules(visit: Visit, failed: dict[str, str]) -> Response:
    errors = {name: filter_error(visit.config, rule) for name, rule in visit.config.alerts.items()} | failed
    values = {"backlog": backlog(visit.store), "errors": errors, "labels": _labels}
    return visit.page("alerts.html", 502 if failed else 200, **values)


def _submit(visit: Visit, old: Alert | None, typed: RuleForm) -> Response:
    values = typed.model_dump(include=edits.RULE_KEYS) | {"match": typed.match.strip()}
    try:
        if typed.to.strip():
            values["to"] = typed.channels()
        if typed.test:
            edits.try_rule(visit, edits.check_rule(visit, old, values))
            return _form(visit, old, typed, sent=True)
        if not old and typed.name.strip() in visit.config.alerts:
            raise edits.refusal("name", "There is already an alert of this name.")
        name = old.name if old else typed.name.strip() or edits.unused_rule_name(visit, typed.match)
        edits.save_rule(visit, name, values)
    except WebwatchError as error:
        fields = ("name", "match", "digest", *Destination.model_fields)
        return _form(visit, old, typed, 422, problems=forms.problems(error, fields))
    return visit.go("/alerts", "saved")


def _form(visit: Visit, rule: Alert | None, typed: RuleForm, status: int = 200, **values: Any) -> Response:
    return visit.page(
        "alert.html",
        status,
        rule=rule,
        typed=typed,
        labels=_labels,
        subjects=dict.fromkeys([*subjects.names(visit.config), *typed.subjects]),
        **{"sent": False} | values,
    )


def _labels(rule: Alert) -> str:
    return ", ".join(map(label, rule.to))
