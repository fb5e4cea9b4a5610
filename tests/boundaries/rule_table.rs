//! Every op that acts, against every kind of rule.

use crate::harness::*;
use Outcome::*;

const TOKEN: &str = "the-caller's-token";

/// What becomes of an op under a rule. On the page, each op's control leads on to a URL that has `/wipe`.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    /// That URL is loaded.
    Done,
    /// `APPROVAL_REQUIRED`, and nothing reaches the site.
    Held,
    /// `POLICY_DENIED`, and nothing reaches the site.
    Denied,
    /// The control is used, and the URL is not loaded.
    Stopped,
}

struct Action {
    op: &'static str,
    parameters: Value,
    /// The op by which a confirm rule names it. If that is another, it cannot wait for a person, and is refused.
    ruled_as: &'static str,
    /// It could set off a click on its element.
    clicks: bool,
    /// It loads the URL itself, and uses no control.
    loads: bool,
}

impl Action {
    fn when_covered(&self) -> Outcome {
        if self.ruled_as == self.op { Held } else { Denied }
    }

    fn when_host_is_barred(&self) -> Outcome {
        if self.loads { Denied } else { Stopped }
    }
}

fn actions(artifact_id: &Value) -> Vec<Action> {
    let other = |op, parameters| Action { op, parameters, ruled_as: op, clicks: false, loads: false };
    let clicking = |op, parameters| Action { clicks: true, ..other(op, parameters) };
    let loading = |op, parameters| Action { ruled_as: "navigate", loads: true, ..other(op, parameters) };
    vec![
        loading("navigate", json!({})),
        loading("open", json!({})),
        loading("tabs", json!({"action": "new"})),
        clicking("click", json!({"text": "Wipe all"})),
        clicking("press", json!({"text": "Wipe all", "key": "Enter"})),
        clicking("download", json!({"text": "Wipe all"})),
        clicking("select", json!({"label": "Wipe list", "value": "Two"})),
        clicking("check", json!({"label": "Wipe box"})),
        clicking("upload", json!({"label": "Wipe file", "artifactIds": [artifact_id]})),
        clicking("drag", json!({"from": {"text": "Wipe card"}, "to": {"text": "Bin"}})),
        clicking("evaluate", json!({"script": "used() // Wipe"})),
        Action {
            ruled_as: "click",
            ..clicking("extract.table", json!({"next": {"text": "Wipe all", "waitMs": 500}, "maxRows": 2}))
        },
        other("hover", json!({"text": "Wipe preview"})),
        other("fill", json!({"label": "Wipe code", "value": "1"})),
        other("type", json!({"label": "Wipe code", "value": "1"})),
        other("scroll", json!({"role": "listbox", "name": "Wipe pane", "amount": 50})),
        other("dialog", json!({"accept": true})),
    ]
}

/// Each kind of rule, as settings, with what it must do to `action`. The page is at 127.0.0.1, and leads to localhost.
fn rules(action: &Action) -> Vec<(String, Outcome)> {
    let Action { op, ruled_as, .. } = action;
    let confirm = |rule: &str| format!("policy.confirm = [{{{rule}}}]");
    let by_click_rule = if action.clicks { action.when_covered() } else { Done };
    let by_url_rule = if action.loads { action.when_covered() } else { Stopped };
    let on_login_page = if action.loads || *op == "scroll" { Done } else { Denied };
    vec![
        (confirm("op = '*', host = 'other.test'"), Done),
        (confirm(&format!("op = '{ruled_as}'")), action.when_covered()),
        (confirm(&format!("op = '{ruled_as}', name = 'wipe'")), action.when_covered()),
        (
            confirm(&format!("op = '{ruled_as}', host = '{}'", if action.loads { "localhost" } else { "127.0.0.1" })),
            action.when_covered(),
        ),
        (confirm("op = 'click', name = 'Wipe'"), by_click_rule),
        (confirm("op = 'navigate', name = 'localhost.*/wipe'"), by_url_rule),
        (format!("policy.deny_ops = ['{op}']"), Denied),
        ("policy.allow_ops = ['snapshot']".into(), Denied),
        ("callers.agent.ops = ['snapshot']".into(), Denied),
        ("policy.deny_domains = ['localhost']".into(), action.when_host_is_barred()),
        ("policy.allow_domains = ['127.0.0.1:{port}']".into(), action.when_host_is_barred()),
        ("callers.agent.domains = ['127.0.0.1:{port}']".into(), action.when_host_is_barred()),
        (
            "policy.allow_domains = ['localhost:{other}']\npolicy.gate_domains = ['127.0.0.1:{port}']".into(),
            on_login_page,
        ),
    ]
}

fn settings(rule: &str) -> String {
    let caller = format!("callers.agent.token = {TOKEN:?}\ncallers.agent.approver = true");
    format!("policy.allow_evaluate = true\nlimits.rate_limits = false\n{caller}\n{rule}")
}

struct Trials {
    node: Node,
    site: Site,
    /// The site that the page leads to.
    other: Site,
}

impl Trials {
    fn new() -> Self {
        let (site, other) = (Site::with(include_str!("../pages/rules/every_op.html")), Site::new());
        other.on("/wipe", |hit| match hit.param("op").as_deref() {
            Some("download") => attachment("wiped.txt", "done"),
            _ => html("<table><tr><th>No<tr><td>2</table>"),
        });
        Self { node: Home::new(&settings("")).start_as("agent", Some(TOKEN)), site, other }
    }

    /// Loads the page with no rule in force, puts `rule` in force, and asks for `action`. Returns the reply.
    fn ask(&self, tab: &Tab, trial: usize, action: &Action, rule: &str) -> Value {
        let url = self.other.elsewhere(&format!("/wipe?trial={trial}&op={}", action.op));
        let to: String = url::form_urlencoded::byte_serialize(url.as_bytes()).collect();
        tab.go(self.site.at(&format!("/?trial={trial}&op={}&to={to}", action.op)));
        if action.op == "dialog" {
            tab.click("Ask");
        }
        let rule = rule.replace("{port}", &self.site.port.to_string()).replace("{other}", &self.other.port.to_string());
        has(self.node.reload(&settings(&rule)), "reloaded policy");

        let mut request = tab.message(action.op, action.parameters.clone());
        if action.loads {
            request["url"] = json!(url);
        }
        if action.op == "open" {
            request["sessionId"] = Value::Null;
        }
        self.node.ask(request)
    }

    /// Ends all that a trial has left: its rule, gate, dialog, tab or session.
    fn tidy(&self, tab: &Tab, action: &Action, reply: &Value) {
        self.node.reload(&settings(""));
        let result = &reply["result"];
        if reply["errorCode"] == "APPROVAL_REQUIRED" {
            success(self.node.resume(result, "skipped"));
        }
        if action.op == "hover" {
            // Left where it is, the mouse would be over the next trial's control as soon as that is drawn.
            tab.go(self.site.page("/corner", "<p style='margin-left: 900px'>Corner"));
            tab.ok("hover", json!({"text": "Corner"}));
        }
        if action.op == "dialog" && reply["success"] == false {
            tab.ok("dialog", json!({"accept": false}));
        }
        if action.op == "tabs" && reply["success"] == true {
            tab.ok("tabs", json!({"action": "close"}));
        }
        if action.op == "open" && reply["success"] == true {
            self.node.ok(json!({"op": "close", "sessionId": result["sessionId"]}));
        }
    }

    fn outcome(&self, trial: usize, reply: &Value) -> Option<Outcome> {
        let reached = |site: &Site, path| site.to(path).iter().any(|hit| hit.param("trial") == Some(trial.to_string()));
        match (reached(&self.other, "/wipe"), reached(&self.site, "/used"), reply["errorCode"].as_str()) {
            (true, ..) => Some(Done),
            (false, true, _) => Some(Stopped),
            (false, false, Some("APPROVAL_REQUIRED")) => Some(Held),
            (false, false, Some("POLICY_DENIED")) => Some(Denied),
            // A table gives the rows that it has, and says why it stopped.
            (false, false, Some("INCOMPLETE")) if text(&reply["errorMessage"]).contains("[policy]") => Some(Denied),
            _ => None,
        }
    }
}

#[test]
fn every_acting_op_keeps_to_every_kind_of_rule() {
    let trials = Trials::new();
    let file = trials.node.ok(json!({"op": "artifact.put", "name": "a.txt", "base64": "aGk="}))["artifact"].take();
    let tab = trials.node.open_with(json!({}));
    let mut tried = Vec::new();
    for action in actions(&file["artifactId"]) {
        for (rule, expected) in rules(&action) {
            let reply = trials.ask(&tab, tried.len(), &action, &rule);
            trials.tidy(&tab, &action, &reply);
            tried.push((action.op, rule, expected, reply));
        }
    }
    // They are judged at the end, so that a request which came late counts too.
    let mut faults = Vec::new();
    for (trial, (op, rule, expected, reply)) in tried.iter().enumerate() {
        let outcome = trials.outcome(trial, reply);
        if outcome != Some(*expected) {
            faults.push(format!("{op} under {rule}: {outcome:?}, not {expected:?}: {}", reply["errorMessage"]));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_table_has_every_op_that_a_confirm_rule_can_name() {
    let node = Node::new("policy.allow_evaluate = true");
    let in_table: Vec<_> = actions(&Value::Null).iter().map(|action| action.op).collect();
    for op in node.ok(json!({"op": "capabilities"}))["ops"].as_array().unwrap() {
        let name = text(&op["name"]);
        let can_be_named = node.reload(&format!("policy.confirm = [{{op = '{name}'}}]")).contains("reloaded policy");
        assert!(!can_be_named || in_table.contains(&name.as_str()), "{name} acts: add it to actions() in this file");
    }
}
