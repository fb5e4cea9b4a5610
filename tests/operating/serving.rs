//! Starting and stopping, the command line, and the demo.

use crate::harness::*;
use crate::operating::requests::on_both_brokers;
use rustix::process::Signal;
use std::{fs, process::Command};

#[test]
fn a_start_that_cannot_work_names_the_cause() {
    let node = Node::new("node.id = 'first'");
    let refused = |home: &Home, args: &[&str], why: &str| {
        let (ok, said) = home.cli(&[&["serve"], args].concat());
        assert!(!ok);
        has(said, why);
    };
    refused(&node.home, &[], "locked");
    let home = Home::new("");
    let taken = format!("127.0.0.1:{}", node.port);
    refused(&home, &["--mqtt-listen", &taken], "in use");
    refused(&home, &["--http-listen", &taken], "in use");
    refused(&home, &["--mqtt-listen", "0.0.0.0:0"], "[callers]");
    refused(&home, &["--node-id", "a b"], "no node id");
    refused(&home, &["--allow", "https://a.test/"], "no host");
    for (settings, why) in [
        ("policy.alow_domains = []", "did you mean \"allow_domains\""),
        ("policy.deny_ops = ['clik']", "\"click\""),
        ("limits.max_tabs = 'many'", "limits.max_tabs must be a whole number"),
        ("limits.keep_days = -1", "limits.keep_days must be a whole number"),
        ("secrets.a = {env = 'UNSET_', domains = ['a']}", "UNSET_"),
    ] {
        refused(&Home::new(settings), &[], why);
    }
    fs::remove_file(home.path("node.toml")).unwrap();
    refused(&home, &[], "node.toml");
    refused(&node.stop(Signal::INT), &["--node-id", "second"], "belongs to node first");
}

#[test]
fn flags_beat_variables_which_beat_a_file_as_people_save_it() {
    let mut home = Home::new("limits = {max_sessions = 2, max_tabs = 3}\nhttp.token = 'file'");
    let saved = fs::read_to_string(home.path("node.toml")).unwrap().replace('\n', "\r\n");
    fs::write(home.path("node.toml"), format!("\u{feff}{saved}")).unwrap();
    let variables = [
        ("AGENT_NODE_HTTP__TOKEN", "007"),
        ("AGENT_NODE_LIMITS__MAX_TABS", "5"),
        ("AGENT_NODE_NODE__DATA_DIR", "other"),
        ("AGENT_NODE_POLICY__ALLOW_DOMAINS", "a.test,b.test"),
    ];
    home.env = variables.map(|(name, value)| (name, value.into())).into();
    let node = home.start();
    let limits = &node.ok(json!({"op": "capabilities"}))["limits"];
    assert_eq!((node.token.as_str(), &limits["maxSessions"], &limits["maxTabs"]), ("007", &json!(2), &json!(5)));
    assert!(!node.home.path("other").exists());
    node.process.line("a.test, b.test");
}

#[test]
fn with_no_browser_a_node_serves_and_says_what_to_install() {
    let node = Node::new("browser.program = '/no/such/browser'");
    assert_eq!(node.ok(json!({"op": "health"}))["driverPresent"], false);
    has(&node.fails(json!({"op": "open"}), "BROWSER_UNAVAILABLE")["errorMessage"], "install");
    let (ok, said) = node.home.cli(&["doctor"]);
    assert!(!ok && said.contains("FAIL  browser") && said.contains("ok    fonts"), "{said}");
}

#[test]
fn the_doctor_passes_a_machine_that_has_all_it_needs() {
    assert!(Home::new("").cli(&["doctor"]).0);
}

#[test]
fn sigterm_drains_closes_the_browsers_and_says_offline() {
    let broker = Mosquitto::new();
    let site = Site::with("page");
    let node = broker.node("n1", "browser.spare = true");
    let watcher = Bus::new(broker.port, "watcher");
    watcher.subscribe("a2a/roster/n1");
    let tab = watcher.open(site.url());
    let slow = watcher.send(tab.message("wait", json!({"ms": 800})));
    watcher.ok(json!({"op": "ping"}));
    let home = node.stop(Signal::TERM);
    success(watcher.reply(&slow));
    watcher.heard.wait(|heard| heard.message["status"] == "offline" && heard.message["sessions"] == 0);
    until("the browsers are gone", || home.browsers().is_empty());
    assert_eq!(fs::read_dir(home.path("data/scratch")).unwrap().count(), 0);
}

#[test]
fn the_roster_outlives_kill_9_and_no_browser_does() {
    on_both_brokers(|node| {
        let id = node.id.clone();
        let session = node.open_with(json!({})).id;
        assert!(!node.home.browsers().is_empty());
        let home = node.stop(Signal::KILL);
        until("the browsers are gone", || home.browsers().is_empty());
        let (ok, said) = home.cli(&["roster"]);
        assert!(ok && said.contains(&id) && said.contains("offline"), "{said}");
        let node = home.start();
        let nodes = node.ok(json!({"op": "roster"}))["nodes"].clone();
        assert_eq!(
            (
                nodes.as_array().unwrap().len(),
                &nodes[0]["nodeId"],
                &nodes[0]["status"],
                &nodes[0]["agents"][0]["addressable"]
            ),
            (1, &json!(id), &json!("online"), &json!(true))
        );
        has(&node.fails(json!({"op": "snapshot", "sessionId": session}), "NOT_FOUND")["errorMessage"], "restarted");
        assert_eq!(fs::read_dir(node.home.path("data/scratch")).unwrap().count(), 0);
    });
}

#[test]
fn a_damaged_store_is_reported() {
    for (file, share_left) in [("store/db", 1), ("records/records.sqlite", 1), ("records/records.sqlite", 0)] {
        let home = Node::new("").stop(Signal::TERM);
        let file = home.path("data").join(file);
        fs::write(&file, vec![b'x'; fs::read(&file).unwrap().len() * share_left]).unwrap();
        for _ in 0..2 {
            let (ok, said) = home.cli(&["serve"]);
            assert!(!ok && said.contains("damaged"), "{said}");
        }
    }
}

#[test]
fn a_suspended_browser_of_a_killed_node_is_ended_at_the_restart() {
    let (site, node) = stage("<p>Open</p>");
    node.open(site.url());
    let left = node.home.browsers();
    for pid in &left {
        rustix::process::kill_process(*pid, Signal::STOP).unwrap();
    }
    let node = node.stop(Signal::KILL).start();
    until("it is gone", || node.home.browsers().is_empty());
    assert!(!left.is_empty());
}

#[test]
fn the_command_line_is_a_bus_client() {
    let (site, node) = stage(&include_str!("../pages/serving/escape_in_title.html").replace("{{escape}}", "\u{1b}"));
    let cli = |args: &[&str]| {
        let (ok, said) = node.home.cli(args);
        assert!(ok, "{said}");
        said
    };
    let opened: Value = serde_json::from_str(&cli(&[
        "call",
        "open",
        &format!("url={}", site.url()),
        "viewport.width=800",
        "viewport.height=600",
        "--json",
        "--node",
        &node.id,
    ]))
    .unwrap();
    let session = &format!("sessionId={}", text(&opened["result"]["sessionId"]));
    has(cli(&["call", "fill", session, "label=Year", "value=007"]), "\"007\"");
    has(cli(&["call", "snapshot", session]), "textbox \"Year\"");
    has(cli(&["call", "screenshot", session, "--out", "shots"]), "shots/screenshot.png");
    lacks(cli(&["sessions"]), "\u{1b}");
    let watching = Process::start(&mut node.home.command(&["gates", "--watch"]));
    watching.line("Watching");
    cli(&["call", "human.request", session, "message=请登录"]);
    let link = watching.word("  open ");
    has(cli(&["gates"]), &link);
    let gate = watching.line("PENDING");
    has(cli(&["resume", gate.split(' ').next().unwrap(), "cancelled"]), "\"frozen\": true");
    let (ok, said) = node.home.cli(&["call", "snapshot", session]);
    assert!(!ok && said.contains("SESSION_FROZEN"));
    has(cli(&["roster"]), "online");
    has(cli(&["console"]), &node.token);
    assert!(!node.home.cli(&["call", "ping", "--node", "nobody"]).0);
}

/// Logs in to the demo portal as a person would, and returns the cookie.
fn portal_login(portal: &Process) -> String {
    let url = portal.line("portal is at").split(' ').nth(4).unwrap().trim_end_matches(';').to_owned();
    let form = format!("code={}&captcha={}", portal.word("one-time code"), captcha(&url));
    let response = http()
        .post(format!("{url}/login"))
        .header("content-type", "application/x-www-form-urlencoded")
        .body(form)
        .send()
        .unwrap();
    format!("{url} {}", response.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap())
}

pub fn captcha(portal_url: &str) -> String {
    let picture = http().get(format!("{portal_url}/captcha.svg")).send().unwrap().text().unwrap();
    picture.split("</text>").next().unwrap().rsplit('>').next().unwrap().into()
}

#[test]
fn the_demo_writes_a_csv_equal_to_the_portal() {
    let home = Home::new("");
    let (ok, said) = home.cli(&["demo", "--out", "out"]);
    assert!(ok && said.contains("stand-in") && said.contains("NOTIFICATION"), "{said}");
    let portal = Process::start(&mut home.command(&["demo", "--portal-only", "--listen", "127.0.0.1:0"]));
    let login = portal_login(&portal);
    let (url, cookie) = login.split_once(' ').unwrap();
    let page = |page| {
        http()
            .get(format!("{url}/invoices?from=2026-01-01&to=2026-03-31&page={page}"))
            .header("cookie", cookie)
            .send()
            .unwrap()
            .text()
            .unwrap()
    };
    let pages: String = (1..=12).map(page).collect();
    let shown: Vec<_> =
        pages.split("<td>").skip(1).map(|cell| cell.split('<').next().unwrap().replace("&#34;", "\"")).collect();
    let written =
        csv::Reader::from_path(home.path("out/invoices-2026-01-01.csv")).unwrap().into_deserialize::<Vec<String>>();
    assert_eq!((shown.len(), written.flat_map(Result::unwrap).collect::<Vec<_>>()), (237 * 6, shown));
}

#[test]
fn stock_clients_of_both_versions_do_the_whole_story() {
    on_both_brokers(|node| {
        for version in ["mqttv311", "mqttv5"] {
            let site = Site::with(include_str!("../pages/serving/table.html"));
            let stock = |program: &str| {
                let mut command = Command::new("stdbuf");
                command.args([
                    "-oL",
                    program,
                    "-h",
                    "127.0.0.1",
                    "-p",
                    &node.port.to_string(),
                    "-q",
                    "1",
                    "-V",
                    version,
                ]);
                command
            };
            let inbox =
                Process::start(stock("mosquitto_sub").args(["-d", "-t", "a2a/agent/stock/inbox", "-t", NOTIFY]));
            inbox.line("Subscribed");
            let ask = |action: &str, parameters: Value| {
                let id = new_id();
                let message = json!({"messageId": id, "fromAgentId": "stock", "payload": {"action": action, "parameters": parameters}});
                assert!(
                    stock("mosquitto_pub").args(["-t", INBOX, "-m", &message.to_string()]).status().unwrap().success()
                );
                let reply = inbox.lines.wait(|line| line.contains(&id) && line.contains("TASK_RESPONSE"));
                success(serde_json::from_str::<Value>(&reply).unwrap()["payload"].take())
            };
            let session = ask("open", json!({"url": site.url()}))["sessionId"].clone();
            ask("human.request", json!({"sessionId": session, "message": "请登录"}));
            let gate = serde_json::from_str::<Value>(&inbox.line("gateUrl")).unwrap()["payload"].take();
            assert_eq!(gate["title"], "登录");
            assert_eq!(
                ask("human.resume", json!({"confirmId": gate["confirmId"], "action": "confirmed"}))["state"],
                "CONFIRMED"
            );
            let table = ask("extract.table", json!({"sessionId": session, "format": "csv"}));
            assert_eq!(
                ask("artifact.get", json!({"artifactId": table["artifact"]["artifactId"]}))["base64"],
                "77u/Tm8sVg0KMDA3LOeUsg0K"
            );
            ask("close", json!({"sessionId": session}));
        }
    });
}
