//! Tasks of MiniWoB++, whose pages score themselves. Each is solved from its snapshot, by the public ops alone.
//! `MINIWOB_SEEDS` says how many seeds to try; the default is one.

use crate::harness::*;
use regex::Regex;

struct Episode<'a> {
    tab: Tab<'a>,
    /// The first snapshot.
    page: String,
}

impl Episode<'_> {
    /// The groups of the first match in the first snapshot.
    #[track_caller]
    fn read<const N: usize>(&self, pattern: &str) -> [String; N] {
        let Some(found) = Regex::new(pattern).unwrap().captures(&self.page) else {
            panic!("no {pattern} in:\n{}", self.page)
        };
        std::array::from_fn(|at| found.get(at + 1).map_or("", |group| group.as_str()).into())
    }

    fn quoted(&self) -> String {
        self.read::<1>(r#"(?m)^[^\[\n]*?"([^"]+)""#)[0].clone()
    }

    /// The refs of the lines that begin so, in a new snapshot.
    fn refs(&self, start: &str) -> Vec<u64> {
        Regex::new(&format!(r"\[(\d+)\] {}", regex::escape(start)))
            .unwrap()
            .captures_iter(&self.tab.snapshot())
            .map(|found| found[1].parse().unwrap())
            .collect()
    }

    #[track_caller]
    fn on(&self, op: &str, start: &str, nth: usize, mut parameters: Value) {
        let Some(found) = self.refs(start).get(nth).copied() else { panic!("no {start} in:\n{}", self.tab.snapshot()) };
        parameters["ref"] = json!(found);
        self.tab.ok(op, parameters);
    }

    #[track_caller]
    fn click(&self, start: &str) {
        self.on("click", start, 0, json!({}));
    }

    #[track_caller]
    fn fill(&self, nth: usize, value: &str) {
        self.on("fill", "textbox", nth, json!({"value": value}));
    }

    fn submit(&self) {
        self.click("button \"Submit\"");
    }

    fn answer(&self, nth: usize, value: &str) {
        self.fill(nth, value);
        self.submit();
    }

    fn tick(&self, role: &str) {
        let [names] = self.read(r"Select (.*) and click Submit");
        names
            .split(", ")
            .filter(|name| *name != "nothing")
            .for_each(|name| self.on("check", &format!("{role} \"{name}\""), 0, json!({})));
        self.submit();
    }

    fn choose(&self, role: &str) {
        let [names] = self.read(r"Select (.*) from the");
        self.on("select", role, 0, json!({"value": names.split(", ").collect::<Vec<_>>()}));
        self.submit();
    }

    /// Opens one part after another until the quoted link shows.
    fn search(&self, parts: &str) {
        let link = format!("clickable \"{}\"", self.quoted());
        for part in self.refs(parts) {
            if self.refs(&link).is_empty() {
                self.tab.ok("click", json!({"ref": part}));
                self.tab.ask("wait", json!({"role": "clickable", "name": self.quoted(), "waitMs": 600}));
            }
        }
        self.click(&link);
    }
}

type Solver = fn(&Episode);

const CLICKING: &[(&str, Solver)] = &[
    ("click-button", |e| e.click(&format!("button \"{}\"", e.quoted()))),
    ("click-link", |e| e.click(&format!("clickable \"{}\"", e.quoted()))),
    ("click-checkboxes", |e| e.tick("checkbox")),
    ("click-checkboxes-large", |e| e.tick("checkbox")),
    ("click-option", |e| e.tick("radio")),
    ("click-dialog", |e| e.click("button \"Close\"")),
    ("click-dialog-2", |e| {
        e.click(&format!("button \"{}\"", e.read::<1>(r#"labeled "(\w+)""#)[0].replace('x', "Close")))
    }),
    ("click-tab", |e| e.click(&format!("tab \"{}\"", e.read::<1>(r"on (Tab #\d)")[0]))),
    ("click-tab-2", |e| e.search("tab ")),
    ("click-collapsible", |e| {
        e.click("tab \"Section");
        e.submit();
    }),
    ("click-collapsible-2", |e| e.search("tab ")),
    ("click-menu", |e| {
        let [path] = e.read("Select (.*)");
        let items: Vec<_> = path.split('>').collect();
        for (at, name) in items.iter().enumerate() {
            e.tab.ok(if at + 1 < items.len() { "hover" } else { "click" }, json!({"role": "menuitem", "name": name}));
        }
    }),
    ("focus-text-2", |e| {
        e.on("click", "textbox", e.read::<1>(r"the (\d)")[0].parse::<usize>().unwrap() - 1, json!({}))
    }),
    ("choose-list", |e| e.choose("combobox")),
    ("click-scroll-list", |e| e.choose("listbox")),
    ("drag-box", |e| {
        e.tab.ok(
            "drag",
            json!({"from": {"ref": e.refs("clickable \"s\"")[0]}, "to": {"ref": e.refs("clickable \"L\"")[0]}}),
        );
        e.submit();
    }),
    ("email-inbox-delete", |e| {
        let [sender] = e.read(r"email by (\w+)");
        let [trash] = e.read(&format!(r#"(?s)clickable "{sender} .*?\[(\d+)\] clickable hint="trash""#));
        e.tab.ok("click", json!({"ref": trash}));
    }),
    ("choose-date", |e| {
        let [month, day] = e.read(r"Select (\d+)/0?(\d+)/2016");
        e.click("textbox");
        (month.parse().unwrap()..12).for_each(|_| drop(e.tab.click("Prev")));
        e.tab.ok("click", json!({"role": "link", "name": day}));
        e.submit();
    }),
];

const TYPING: &[(&str, Solver)] = &[
    ("enter-text", |e| e.answer(0, &e.quoted())),
    ("enter-text-2", |e| {
        e.answer(0, &if e.page.contains("upper") { e.quoted().to_uppercase() } else { e.quoted().to_lowercase() })
    }),
    ("enter-password", |e| {
        let password = e.quoted();
        e.fill(0, &password);
        e.answer(1, &password);
    }),
    ("enter-date", |e| {
        let [month, day, year] = e.read(r"(\d+)/(\d+)/(\d+)");
        e.answer(0, &format!("{year}-{month}-{day}"));
    }),
    ("enter-time", |e| {
        let [hour, minute, half] = e.read(r"(\d+):(\d+) (AM|PM)");
        e.answer(0, &format!("{:02}:{minute}", hour.parse::<u32>().unwrap() % 12 + if half == "PM" { 12 } else { 0 }));
    }),
    ("login-user", |e| {
        let [name, password] = e.read(r#"username "(.*)" and the password "(.*)""#);
        e.tab.fill("Username", &name);
        e.tab.fill("Password", &password);
        e.tab.click("Login");
    }),
    ("copy-paste", |e| {
        e.on("press", "textbox value", 0, json!({"key": "Control+A"}));
        e.tab.ok("press", json!({"key": "Control+C"}));
        e.on("press", "textbox hint", 0, json!({"key": "Control+V"}));
        e.submit();
    }),
    ("read-table", |e| {
        let [key] = e.read("value of (.*) into");
        let rows = e.tab.ok("extract.table", json!({}))["rows"].take();
        e.answer(0, &text(&rows.as_array().unwrap().iter().find(|row| row[0] == key).unwrap()[1]));
    }),
    ("simple-arithmetic", |e| {
        let [a, sign, b] = e.read(r"(\d+) ([-+x]) (\d+) =");
        let [a, b] = [a, b].map(|number| number.parse::<i32>().unwrap());
        e.answer(0, &[a + b, a - b, a * b]["+-x".find(&sign).unwrap()].to_string());
    }),
    ("use-autocomplete", |e| {
        let [start, end] = e.read(r#"starts with "(.*?)"(?: and ends with "(.*?)")?"#);
        e.on("fill", "textbox", 0, json!({"value": start, "commit": false}));
        e.tab.ok("wait", json!({"selector": "li"}));
        let offered = text(&e.tab.ok("extract.text", json!({"selector": "ul"}))["text"]);
        e.tab.ok("click", json!({"selector": "li", "nth": offered.lines().position(|item| item.ends_with(&end))}));
        e.submit();
    }),
    ("use-spinner", |e| {
        let wanted: i32 = e.read::<1>(r"Select (-?\d+)")[0].parse().unwrap();
        let arrow = if wanted < 0 { "ui-spinner-down" } else { "ui-spinner-up" };
        (0..wanted.abs()).for_each(|_| e.click(&format!("button hint=\"{arrow}")));
        e.submit();
    }),
    ("use-slider", |e| {
        let [wanted, handle, now] = e.read(r"(?s)Select (-?\d+).*?\[(\d+)\] clickable[^\n]*\n(-?\d+)");
        let steps = wanted.parse::<i32>().unwrap() - now.parse::<i32>().unwrap();
        (0..steps.abs()).for_each(|_| {
            drop(e.tab.ok("press", json!({"ref": handle, "key": if steps < 0 { "ArrowLeft" } else { "ArrowRight" }})))
        });
        e.submit();
    }),
    ("search-engine", |e| {
        let place = e.read::<1>(r"click the (\d+)")[0].parse::<usize>().unwrap() - 1;
        e.fill(0, &e.quoted());
        e.click("button \"Search\"");
        e.click(&format!("link \"{}\"", place / 3 + 1));
        e.on("click", "link", place % 3, json!({}));
    }),
];

fn solve(tasks: &[(&str, Solver)]) {
    let (site, node) = (Site::new(), Node::new("limits.rate_limits = false"));
    let found = python()
        .args(["-c", "import importlib.util as u; print(u.find_spec('miniwob').submodule_search_locations[0], end='')"])
        .output()
        .unwrap();
    site.folder("/", std::path::Path::new(&String::from_utf8(found.stdout).unwrap()).join("html"), |mut bytes, hit| {
        if let Some(seed) = hit.param("seed") {
            let score = "const end = core.endEpisode; core.endEpisode = (reward, ...rest) => { fetch('/score?' + reward); end(reward, ...rest) }";
            bytes.extend(format!("<script>core.EPISODE_MAX_TIME = 1e7; addEventListener('load', () => Math.seedrandom('{seed}')); {score}</script>").bytes());
        }
        bytes
    });
    let session = node.open_with(json!({})).id;
    let mut failed = Vec::new();
    for seed in 1..=std::env::var("MINIWOB_SEEDS").map_or(1, |seeds| seeds.parse().unwrap()) {
        for (name, solver) in tasks {
            let (tab, start) = (Tab { bus: &node, id: session.clone(), opened: Value::Null }, site.hits.len());
            tab.go(site.at(&format!("/miniwob/{name}.html?seed={seed}")));
            tab.click("START");
            let episode = Episode { page: tab.snapshot(), tab };
            let solved = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| solver(&episode)));
            let score = solved.ok().and_then(|()| site.hits.find(start, PATIENCE / 10, |hit| hit.path == "/score"));
            if score.as_ref().is_none_or(|score| score.query != "1") {
                failed.push(format!("{name} on seed {seed}: {:?}", score.map(|score| score.query)));
            }
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn tasks_of_clicking() {
    solve(CLICKING);
}

#[test]
fn tasks_of_typing() {
    solve(TYPING);
}
