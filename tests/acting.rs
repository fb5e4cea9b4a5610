//! Actions either happen to the element that was meant, or fail and say why.

use crate::harness::*;

#[test]
fn a_ref_stays_with_its_element_and_dies_with_its_page() {
    let (site, node) = stage(
        r#"<div id=top></div><button onclick="hit('pay')">Pay</button><a href=/two>Next</a>
        <button onclick="top_ = document.getElementById('top'); top_.innerHTML = `<button onclick=hit('new')>New</button>`">Insert</button>
        <table><tr><td id=who>Ann<td><button onclick="hit('delete')">Delete</button></table><button onclick="who.textContent = 'Bob'">Reuse</button>"#,
    );
    site.page("/two", r#"<button onclick="hit('other')">Pay</button>"#);
    let tab = node.open(site.url());
    let (pay, delete) = (tab.find("button \"Pay\""), tab.find("button \"Delete\""));
    tab.click("Insert");
    assert!(tab.find("button \"New\"") > delete && tab.find("button \"Pay\"") == pay);
    tab.ok("click", json!({"ref": pay.to_string()}));
    tab.click("Reuse");
    tab.fails("click", json!({"ref": delete}), "STALE_REF");
    has(&tab.click("Next")["page"]["url"], "/two");
    assert_ne!(tab.find("button \"Pay\""), pay);
    tab.fails("click", json!({"ref": pay}), "STALE_REF");
    assert_eq!(site.told(), ["pay"]);
}

#[test]
fn a_far_or_moving_button_is_reached() {
    let (site, node) = stage(
        r#"<style>html { scroll-behavior: smooth } @keyframes in { from { margin-left: 900px } }</style>
        <div style="position: fixed; top: 0; height: 90px; width: 100%; background: #eee; z-index: 2">Header</div><div style="height: 100px"></div>
        <div style="height: 80px; overflow: auto"><div style="height: 900px"></div><button onclick="hit('boxed')">Boxed</button></div>
        <button onclick="slide.hidden = false">Show</button>
        <button id=slide hidden style="animation: in 700ms linear" onclick="hit('still ' + !this.getAnimations().length)">Slide</button>
        <div style="height: 4000px"></div><button onclick="hit('far ' + event.isTrusted)">Far</button>"#,
    );
    let tab = node.open(site.url());
    for button in ["Far", "Boxed", "Show", "Slide"] {
        tab.click(button);
    }
    assert_eq!(site.told(), ["far true", "boxed", "still true"]);
}

#[test]
fn a_cover_is_waited_out_or_named() {
    let mask = r#"<button onclick="hit('saved')">Save</button><div id=mask onclick="hit('mask')" style="position: fixed; inset: 0; background: #fff8">加载中</div>"#;
    let (site, node) = stage(mask);
    let tab = node.open(site.url());
    let refused = tab.fails("click", json!({"text": "Save", "waitMs": 300}), "NOT_ACTIONABLE");
    has(&refused["errorMessage"], "#mask");
    assert!(site.told().is_empty());
    tab.go(site.page("/brief", &format!("{mask}<script>setTimeout(() => mask.remove(), 1000)</script>")));
    tab.click("Save");
    // A cover that comes with the mouse itself is caught as the event arrives.
    tab.go(site.page("/late", r#"<button onmouseover="late.hidden = false" onclick="hit('under')">Save</button><div id=late hidden onclick="hit('cover')" style="position: fixed; inset: 0"></div>"#));
    tab.fails("click", json!({"text": "Save", "waitMs": 300}), "NOT_ACTIONABLE");
    assert_eq!(site.told(), ["saved"]);
}

#[test]
fn two_matches_are_listed_and_neither_is_clicked() {
    let (site, node) = stage(
        r#"<button onclick="hit(0)">删除</button><button onclick="hit(1)">删 除</button><button onclick="hit(2)">删除</button><button hidden>删除</button>"#,
    );
    let tab = node.open(site.url());
    let message = text(&tab.fails("click", json!({"text": "删除"}), "AMBIGUOUS_TARGET")["errorMessage"]);
    assert_eq!(message.matches("] button \"删除\"").count(), 2, "{message}");
    tab.ok("click", json!({"ref": ref_in(&message, "button")}));
    tab.ok("click", json!({"role": "button", "name": "删除", "nth": 1}));
    tab.fails("click", json!({"text": "没有", "waitMs": 50}), "ELEMENT_NOT_FOUND");
    has(&tab.fails("click", json!({"selector": "a["}), "INVALID_PARAMS")["errorMessage"], "no CSS selector");
    assert_eq!(site.told(), ["0", "2"]);
}

#[test]
fn a_field_is_read_back() {
    let (site, node) = stage(
        r#"<label>Locked <input readonly value=a></label><label>Off <input disabled value=b></label>
        <label>Short <input maxlength=4></label><label>Digits <input oninput="value = value.replace(/\D/g, '')"></label>
        <label>Phone <input oninput="value = value.replace(/(\d{3})(\d{4})(\d{4})/, '$1 $2 $3')"></label>
        <label>Amount <input onblur="value = Number(value).toLocaleString('en', {minimumFractionDigits: 2})"></label>
        <label>Rounded <input onchange="value = Math.round(value)"></label><label>Count <input type=number></label>
        <label>Late <input oninput="setTimeout(() => value = '')"></label>"#,
    );
    let tab = node.open(site.url());
    for label in ["Locked", "Off"] {
        tab.fails("fill", json!({"label": label, "value": "x", "waitMs": 100}), "NOT_ACTIONABLE");
    }
    for (label, value, holds) in [
        ("Short", "123456", "\"1234\""),
        ("Digits", "a1b2", "\"12\""),
        ("Rounded", "12.5", "\"13\""),
        ("Count", "many", "\"\""),
        ("Late", "x", "\"\""),
    ] {
        has(
            text(&tab.fails("fill", json!({"label": label, "value": value}), "VALUE_REJECTED")["errorMessage"]),
            &format!("holds {holds}"),
        );
    }
    assert_eq!(tab.fill("Phone", "13800138000")["value"], "138 0013 8000");
    assert_eq!(tab.ok("fill", json!({"label": "Amount", "value": 1234.5}))["value"], "1,234.50");
    assert_eq!(tab.fill("Short", "")["value"], "");
    has(tab.snapshot(), r#"textbox "Locked" value="a" readonly"#);
}

#[test]
fn native_controls_of_every_type_reach_the_form() {
    let types = [
        ("date", "2026-01-31"),
        ("time", "13:45"),
        ("datetime-local", "2026-01-31T13:45"),
        ("month", "2026-01"),
        ("week", "2026-W05"),
        ("color", "#ff8800"),
        ("range", "30"),
        ("number", "-1.5"),
        ("email", "a@b.test"),
        ("text", "发票 😀"),
    ];
    let inputs =
        types.map(|(kind, _)| format!("<p><label>A {kind}: <input name={kind} type={kind} step=any></label>")).concat();
    let (site, node) = stage(&format!(
        r#"<form onsubmit="hit(JSON.stringify([...new FormData(this)]) + rich.innerText); return false">{inputs}
        <table><tr><td>备注：<td><textarea name=note></textarea><tr><td>地区<td><select name=area><option>北京<option value=sh>上海<option disabled>广州</select></table>
        <select name=many multiple aria-label=Many><option>a<option selected>b<option>c</select>
        <input type=radio name=pay value=cash> Cash <input type=radio name=pay value=card> Card <input type=checkbox name=ok checked> OK
        <div id=rich contenteditable aria-label=Rich><b>old</b></div><button>Send</button></form>"#
    ));
    let tab = node.open(site.url());
    for (kind, value) in types {
        assert_eq!(tab.fill(&format!("A {kind}"), value)["value"], value);
    }
    tab.fails("fill", json!({"label": "A date", "value": "2026-02-31"}), "VALUE_REJECTED");
    tab.fill("备注", "一\n二");
    tab.fill("Rich", "新的");
    assert_eq!(tab.ok("select", json!({"label": "地区", "value": "上海"}))["value"], "sh");
    has(
        &tab.fails("select", json!({"label": "地区", "value": "深圳", "waitMs": 100}), "VALUE_REJECTED")["errorMessage"],
        "北京",
    );
    tab.fails("select", json!({"label": "地区", "value": "广州"}), "VALUE_REJECTED");
    assert_eq!(tab.ok("select", json!({"label": "Many", "value": ["a", "c"]}))["value"], json!(["a", "c"]));
    tab.ok("check", json!({"label": "Card"}));
    tab.ok("check", json!({"label": "OK", "checked": "false"}));
    tab.fill("A email", "none");
    has(&tab.click("Send")["warnings"], "A email");
    tab.fill("A email", "a@b.test");
    tab.ok("press", json!({"label": "A text", "key": "Enter"}));
    let rest = [("note", "一\n二"), ("area", "sh"), ("many", "a"), ("many", "c"), ("pay", "card")];
    assert_eq!(site.told(), [format!("{}新的", json!([&types[..], &rest].concat()))]);
}

#[test]
fn styled_check_boxes_and_listening_divs_have_refs() {
    let (site, node) = stage(
        r#"<input id=c type=checkbox style="display: none" onchange="hit('agreed ' + checked)"><label for=c>同意条款</label>
        <label><input type=checkbox onclick="return false"> Stuck</label><div id=d>Open menu</div>
        <select disabled aria-label=Year><option>2025<option selected>2026</select>
        <script>d.addEventListener('click', () => hit('div'))</script>"#,
    );
    let tab = node.open(site.url());
    for _ in 0..2 {
        tab.ok("check", json!({"ref": tab.find("checkbox \"同意条款\"")}));
    }
    tab.ok("click", json!({"ref": tab.find("\"Open menu\"")}));
    tab.fails("check", json!({"label": "Stuck"}), "VALUE_REJECTED");
    has(tab.snapshot(), r#"combobox "Year" value="2026""#);
    assert_eq!(site.told(), ["agreed true", "div"]);
}

#[test]
fn frames_and_shadow_roots_are_seen_and_used() {
    let site = Site::new();
    let button = |name: &str| {
        format!(
            r#"<div style="height: 30px"></div><button onclick="hit('{name}')">{name}</button><input aria-label="{name} field">"#
        )
    };
    site.page("/inner", &button("Inner"));
    site.page(
        "/cross",
        &format!(r#"{}<iframe src="{}" style="margin-left: 40px"></iframe>"#, button("Cross"), site.at("/inner")),
    );
    let roots = ["open", "closed"]
        .map(|mode| {
            format!(
                "<div id={mode}_></div><script>{mode}_.attachShadow({{mode: '{mode}'}}).innerHTML = `{}`</script>",
                button(mode)
            )
        })
        .concat();
    site.page("/", &format!(r#"{roots}<div style="height: 900px"></div><iframe src="{}" style="margin: 0 200px; border: 9px solid; width: 700px; height: 300px"></iframe>"#, site.elsewhere("/cross")));
    let node = Node::new("");
    let tab = node.open(site.url());
    let names = ["open", "closed", "Cross", "Inner"];
    for name in names {
        tab.ok("click", json!({"ref": tab.find(&format!("button \"{name}\""))}));
        assert_eq!(tab.fill(&format!("{name} field"), name)["value"], name);
    }
    tab.go(site.url());
    for name in names {
        tab.click(name);
    }
    assert_eq!(site.told(), [names, names].concat());
}

#[test]
fn frame_picks_among_a_frameset() {
    let (site, node) =
        stage(r#"<frameset cols="200,*"><frame name=menu src=/menu><frame name=main src=/content></frameset>"#);
    site.page("/menu", r#"<a href=/result target=main onclick="hit('menu')">查询</a>"#);
    site.page("/content", r#"<button onclick="hit('content')">查询</button>"#);
    site.page("/result", "结果");
    let tab = node.open(site.url());
    has(&tab.fails("click", json!({"text": "查询"}), "AMBIGUOUS_TARGET")["errorMessage"], "menu");
    tab.ok("click", json!({"text": "查询", "frame": "content"}));
    tab.ok("click", json!({"text": "查询", "frame": "menu"}));
    assert_eq!(tab.ok("extract.text", json!({"frame": "main"}))["text"], "结果");
    assert_eq!(site.told(), ["content", "menu"]);
}

#[test]
fn dialogs_never_hang_and_are_never_accepted_unasked() {
    let (site, node) = stage(
        r#"<script>alert('欢迎')</script><button onclick="hit(confirm('确定删除？'))">Delete</button><button onclick="hit(prompt('Name?', 'x'))">Ask</button>
        <button onclick="onbeforeunload = event => event.preventDefault()">Guard</button>"#,
    );
    let tab = node.open(site.url());
    assert_eq!(tab.opened["alerts"], json!(["欢迎"]));
    assert_eq!(tab.click("Delete")["dialog"]["message"], "确定删除？");
    tab.fails("snapshot", json!({}), "DIALOG_OPEN");
    assert!(site.told().is_empty());
    tab.ok("dialog", json!({"accept": false}));
    tab.click("Ask");
    tab.ok("dialog", json!({"accept": true, "value": "张"}));
    assert_eq!(site.told(), ["false", "张"]);
    tab.click("Guard");
    let held = tab.fails("navigate", json!({"url": site.page("/away", "away")}), "DIALOG_OPEN");
    assert_eq!(held["result"]["dialog"]["type"], "beforeunload");
    has(&tab.ok("dialog", json!({"accept": true}))["page"]["url"], "/away");
    tab.fails("dialog", json!({"accept": true}), "NOT_FOUND");
}

#[test]
fn popups_are_reported_and_both_tabs_work() {
    let (site, node) = stage(
        r#"<button onclick="window.open('/popup')">Open</button><a href=/popup target=_blank>Blank</a><button onclick="hit('first')">Here</button>"#,
    );
    site.page("/popup", r#"<title>Popup</title><button onclick="hit('popup')">There</button><button onclick="window.close()">Close</button>"#);
    let tab = node.open(site.url());
    for opener in ["Open", "Blank"] {
        let popup = &tab.click(opener)["newTabs"][0];
        has(&popup["url"], "/popup");
        tab.click("Here");
        assert_eq!(tab.ok("tabs", json!({"action": "switch", "tab": popup["tab"]}))["page"]["title"], "Popup");
        tab.click("There");
        tab.click("Close");
        until("the popup closes", || tab.ok("tabs", json!({}))["tabs"].as_array().unwrap().len() == 1);
    }
    assert_eq!(tab.ok("tabs", json!({"action": "new", "url": site.at("/popup")}))["tabs"][1]["active"], true);
    assert_eq!(tab.ok("tabs", json!({"action": "close"}))["page"]["url"], site.url());
    assert_eq!(site.told(), ["first", "popup", "first", "popup"]);
}

#[test]
fn navigate_answers_whatever_the_server_does() {
    let (site, node) = stage(
        r#"<title>Home</title><img src=/never><script>fetch('/never')</script><div style="height: 9000px"></div><iframe loading=lazy src=/lazy></iframe>"#,
    );
    let tab = node.open(site.url());
    assert_eq!(tab.opened["status"], 200);
    has(&tab.go(site.at("/#part"))["page"]["url"], "#part");
    assert_eq!(tab.go(site.on("/empty", |_| axum::http::StatusCode::NO_CONTENT))["status"], 204);
    assert_eq!(tab.go(site.on("/file", |_| attachment("a.txt", "a")))["page"]["title"], "Home");
    assert_eq!(tab.go(site.on("/lost", |_| (axum::http::StatusCode::NOT_FOUND, html("gone"))))["status"], 404);
    assert_eq!(tab.ok("navigate", json!({"history": "back"}))["page"]["title"], "Home");
    tab.fails("navigate", json!({"url": site.at("/never"), "timeoutMs": 1000}), "TIMEOUT");
    has(
        &tab.fails("navigate", json!({"url": format!("http://127.0.0.1:{}/", free_port())}), "NAVIGATION_FAILED")["errorMessage"],
        "refused",
    );
    has(
        &tab.fails("navigate", json!({"url": Certificates::new().before(&site)}), "NAVIGATION_FAILED")["errorMessage"],
        "certificate",
    );
    assert_eq!(tab.go(site.page("/fine", "fine"))["status"], 200);
}

#[test]
fn an_endless_script_stops_only_its_own_session() {
    let (site, node) = stage(r#"<button onclick="for (;;);">Spin</button><button onclick="hit('fine')">Fine</button>"#);
    let (stuck, other) = (node.open(site.url()), node.open(site.url()));
    let spinning = node.send(stuck.message("click", json!({"text": "Spin", "timeoutMs": 4000})));
    other.click("Fine");
    assert_eq!(failure(node.reply(&spinning), "TIMEOUT")["retryable"], false);
    let waiting = node.send(stuck.message("snapshot", json!({"timeoutMs": 600_000})));
    stuck.ok("close", json!({}));
    failure(node.reply(&waiting), "NOT_FOUND");
    assert_eq!(site.told(), ["fine"]);
}

#[test]
fn a_page_that_overwrites_built_ins_still_works() {
    let (site, node) = stage(
        r#"<input aria-label=Name onchange="hit(value)"><button onclick="hit('go')">Go</button><script>
        JSON.stringify = Array.from = Array.prototype.map = Element.prototype.getBoundingClientRect = document.querySelectorAll = Promise = setTimeout = () => { throw 1 };
        document.title = 'half \ud83d'</script>"#,
    );
    let tab = node.open(site.url());
    tab.fill("Name", "甲");
    assert_eq!(tab.ok("click", json!({"ref": tab.find("button")}))["page"]["title"], "half \u{fffd}");
    assert_eq!(site.told(), ["甲", "go"]);
}

#[test]
fn a_reply_waits_for_what_the_action_started() {
    let (site, node) = stage(
        r#"<button onclick="fetch('/slow').then(() => fetch('/broken')).then(() => out.textContent = 'Loaded')">Load</button><p id=out>"#,
    );
    site.on("/slow", |_| std::thread::sleep(std::time::Duration::from_millis(400)));
    site.on("/broken", |_| axum::http::StatusCode::INTERNAL_SERVER_ERROR);
    let tab = node.open(site.url());
    let requests = tab.click("Load")["requests"].clone();
    assert_eq!((&requests[0]["status"], &requests[1]["status"]), (&json!(200), &json!(500)), "{requests}");
    has(tab.snapshot(), "Loaded");
}

#[test]
fn hover_drag_scroll_and_keys_are_real_input() {
    let (site, node) = stage(
        r#"<style>#m a { display: none } #m:hover a { display: block }</style><div id=m>Menu<a href=# onclick="hit('item')">Item</a></div>
        <div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
        <div ondragover="event.preventDefault()" ondrop="hit('dropped ' + event.dataTransfer.getData('text'))" style="padding: 40px">Bin</div>
        <p ondblclick="hit('double')" oncontextmenu="hit('right'); return false">Word</p><input aria-label=Field value=old oninput="hit(value)">
        <canvas width=200 height=100 style="position: absolute; left: 500px; top: 300px" onclick="hit(event.offsetX + ',' + event.offsetY)"></canvas><div style="height: 3000px"></div>"#,
    );
    let tab = node.open(site.url());
    tab.ok("hover", json!({"text": "Menu"}));
    tab.click("Item");
    tab.ok("drag", json!({"from": {"text": "Card"}, "to": {"text": "Bin"}}));
    tab.ok("click", json!({"text": "Word", "count": 2}));
    tab.ok("click", json!({"text": "Word", "button": "right"}));
    tab.ok("press", json!({"label": "Field", "key": "Control+A"}));
    tab.ok("press", json!({"key": "x"}));
    tab.ok("click", json!({"x": 520, "y": 330}));
    assert_eq!(site.told(), ["item", "dropped card", "double", "right", "x", "20,30"]);
    assert_eq!(tab.ok("scroll", json!({"direction": "down", "amount": 300}))["y"], 300);
    assert_eq!(tab.ok("scroll", json!({"amount": 9000}))["atEnd"], true);
}
