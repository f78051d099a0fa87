"""Start the workflow by its name. This needs the least permission, and tells the run's id."""

from collections.abc import Sequence

from bridge.deliveries.base import Run
from bridge.deliveries.on_actions import OnActions, remedies
from bridge.kinds import KINDS
from bridge.trigger import Trigger


class WorkflowDispatch(OnActions):
    def deliver(self, triggers: Sequence[Trigger]) -> Sequence[Run]:
        [trigger] = triggers
        github, kind = self.github(trigger), KINDS[trigger.kind]
        workflow = kind.workflow(self.settings)
        with remedies({404: "Check the repository's name, and that the bridge's token can see it."}):
            ref = github.repository().default_branch
        body = {"ref": ref, "inputs": kind.inputs(trigger), "return_run_details": True}
        with remedies(
            {
                403: f"Give the bridge's token the Actions permission (write) on {trigger.repository}.",
                404: f"Commit .github/workflows/{workflow} to {ref}, and check that Actions is on.",
                422: f"Check that {workflow} is enabled, and is the one that came with this version.",
            }
        ):
            answer = github.client.send(
                "POST", f"{github.path}/actions/workflows/{workflow}/dispatches", body
            )
        # Older servers answer with no body.
        return [Run(id=(answer or {}).get("workflow_run_id"))]


create = WorkflowDispatch
