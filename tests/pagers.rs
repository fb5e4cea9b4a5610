//! Pagers, totals and lists of many kinds. Each holds 25 rows, ten a page, unless it says otherwise.

use crate::harness::*;

/// `pager` is a JavaScript template, which sees `page`, `last`, and `numbers(current, other)`. `turn` runs before a page is drawn.
fn listing(pager: &str, turn: &str) -> String {
    format!(
        r#"<header>待办共 3 条</header><div><table><thead><tr><th>No<th>V<tbody id=rows></table><div id=pager></div></div><script>
        let page = 1; const pause = ms => new Promise(done => setTimeout(done, ms));
        const lines = (from, to) => Array.from({{length: Math.min(to, 25) - from}}, (_, at) => `<tr><td>${{from + at}}<td>x`).join('');
        const numbers = current => [1, 2, 3].map(n => n == page ? current.replace('#', n) : `<a href=javascript:go(${{n}})>${{n}}</a>`).join(' ');
        const draw = () => {{ const last = page == 3, on = last ? 'disabled' : 'onclick=go(page+1)'; rows.innerHTML = lines(page * 10 - 10, page * 10); pager.innerHTML = `{pager}` }};
        async function go(to) {{ if (to > 3) return; page = to; {turn}; draw() }}; page = Number(location.search.slice(1)) || 1; draw()</script>"#
    )
}

#[track_caller]
fn assert_whole(reply: Value, count: usize, case: &str) {
    let read: Vec<_> = reply["result"]["rows"].as_array().into_iter().flatten().map(|row| text(&row[0])).collect();
    assert_eq!(
        (read, &reply["result"]["complete"]),
        ((0..count).map(|at| at.to_string()).collect(), &json!(true)),
        "{case}: {}",
        reply["errorMessage"]
    );
}

fn read(tab: &Tab, url: String) -> Value {
    tab.go(url);
    tab.ask("extract.table", json!({"next": "auto", "timeoutMs": 80_000}))
}

#[test]
fn pagers_of_many_kinds_are_followed_from_wherever_they_stand() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let pagers = [
        "${numbers('<span>#</span>')}",
        "${numbers('<b>[#]</b>')}",
        "${numbers('<a href=javascript: class=on>#</a>')}",
        "${numbers('<span class=laypage-curr><em></em><em>#</em></span>')}<button class=laypage-next ${on}><i>&#xe602;</i></button>",
        "<button onclick=go(page-1) ${page == 1 ? 'disabled' : ''}><i class=icon-left></i>&nbsp;</button><button ${on}><i class='fa fa-angle-right'></i>&nbsp;</button>",
        "已选择 2 项，共 2 张 | 共25记录 <a href=javascript:go(1)>首页</a> <button ${on}>下一页(N)</button>",
    ];
    for pager in pagers {
        assert_whole(read(&tab, site.page("/list", &listing(pager, "")) + "?2"), 25, pager);
    }
    let next = "<button id=next ${on}>下一页</button>";
    let turns = [
        "draw(); next.disabled = true; await pause(400)",
        "draw(); rows.innerHTML = lines(page * 10 - 10, page * 10 - 7); await pause(400)",
        "rows.innerHTML += ' '; rows.rows[0].cells[1].append('!'); await pause(400)",
    ];
    for turn in turns {
        assert_whole(read(&tab, site.page("/list", &listing(next, turn))), 25, turn);
    }
    assert_whole(
        read(&tab, site.page("/list", &listing("<a href=javascript:go(page+1)>下一页</a>", ""))),
        25,
        "never disabled",
    );
}

#[test]
fn what_cannot_be_read_whole_is_never_called_complete() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let select = "转到 <select><option>1<option>2<option>3</select> 页";
    for pager in ["共 25 个", "合计 25 条", "25 条记录", "Total records: 25", "共3页/25条", "共 3 页", select]
    {
        assert_eq!(read(&tab, site.page("/list", &listing(pager, "")))["errorCode"], "INCOMPLETE", "{pager}");
    }
    has(
        &success(read(&tab, site.page("/list", &listing("Total: 1250 USD", ""))))["warnings"],
        "taken for the only one",
    );
    tab.go(site.page(
        "/list",
        &listing(
            "<button ${on}>下一页</button>",
            "rows.innerHTML = '<tr><td colspan=2>加载失败'; pager.innerHTML = ''; return",
        ),
    ));
    has(
        &tab.fails("extract.table", json!({"next": {"text": "下一页", "waitMs": 500}}), "INCOMPLETE")["errorMessage"],
        "加载失败",
    );
    let expired =
        site.page("/expired", "<table><tr><th>A<th>B<tr><td colspan=2>登录已超时，<a href=/>重新登录</a></table>");
    has(&failure(read(&tab, expired), "INCOMPLETE")["errorMessage"], "登录已超时");
}

#[test]
fn rows_are_waited_for_joined_and_told_from_totals() {
    let (site, node) = stage("");
    let tab = node.open_with(json!({}));
    let head = "<thead><tr><th>No<th>V</thead>";
    let lines = "const lines = (from, to) => Array.from({length: to - from}, (_, at) => `<tr style='height: 28px'><td>${from + at}<td>x`).join('')";
    site.on("/slow", |_| std::thread::sleep(std::time::Duration::from_secs(4)));
    let lists = [
        (
            format!("<table>{head}<tbody id=rows><tr><td>old<td>x</table>"),
            "fetch('/slow').then(() => rows.innerHTML = lines(0, 5))",
            5,
        ),
        (
            format!(
                "<table width=600>{head}</table>{}",
                (0..4).map(|at| format!("<table width=540><tr><td>{at}<td>x</table>")).collect::<String>()
            ),
            "",
            4,
        ),
        (
            format!("<div id=box style='height: 200px; overflow: auto'><table>{head}<tbody id=rows></table></div>"),
            "let timer; const more = () => rows.rows.length < 60 && rows.insertAdjacentHTML('beforeend', lines(rows.rows.length, rows.rows.length + 20)); more(); box.onscroll = () => { clearTimeout(timer); timer = setTimeout(more, 100) }",
            60,
        ),
        (
            format!(
                "<div style='display: flex; height: 300px'><table>{head}<tbody id=rows></table><div id=bar style='overflow-y: scroll; width: 20px'><div style='height: 1500px'></div></div></div>"
            ),
            "(bar.onscroll = () => rows.innerHTML = lines(bar.scrollTop / 30 | 0, 10 + bar.scrollTop / 30 | 0))()",
            50,
        ),
    ];
    for (html, script, count) in lists {
        assert_whole(
            read(&tab, site.page("/list", &format!("{html}<script>{lines}; {script}</script>"))),
            count,
            &html,
        );
    }
    let report = "<style>.red::before { content: '-' }</style><table><tr><td colspan=2>一月报表<tr><th>No<th>V<tr><td>0<td class=red>1<tr><th>No<th>V<tr><td>1<td>2</table>";
    assert_eq!(success(read(&tab, site.page("/report", report)))["rows"], json!([["0", "-1"], ["1", "2"]]));
    let table = success(read(&tab, site.page("/sums", "<table><tr><th>A<th>B<th>C<tr><td>汇总表打印<td><td>2<tr><td>财务部小计<td>--<td>2<tr><td>处理中<td>c<td>4<tr><td>3<td>Total (USD)<td>6</table><a class=btn-uploading href=/>Up</a>")));
    assert_eq!(
        (&table["rows"], table["totals"].as_array().unwrap().len()),
        (&json!([["汇总表打印", "", "2"], ["处理中", "c", "4"]]), 2)
    );
}
