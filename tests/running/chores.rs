//! The example flows, each as one command against the demo's portal.

use crate::harness::*;
use crate::people::person::View;
use calamine::Reader;
use rustix::process::Signal;
use std::collections::BTreeMap;
use std::{fs, time::Duration};

struct Office {
    home: Home,
    portal: Process,
    url: String,
}

impl Office {
    fn new() -> Self {
        let home = Home::new("");
        let portal = Process::start(&mut home.command(&["demo", "--portal-only", "--listen", "127.0.0.1:0"]));
        let url = portal.line("portal is at").split(' ').nth(4).unwrap().trim_end_matches(';').to_owned();
        Self { home, portal, url }
    }

    fn start(&self, example: &str, more: &[&str]) -> Process {
        let (flow, portal) = (repository(&format!("agent-node/examples/{example}")), format!("portal={}", self.url));
        let arguments = ["run", flow.to_str().unwrap(), "--input", &portal, "--out", "out"];
        Process::start(&mut self.home.command(&[&arguments[..], more].concat()))
    }

    /// Logs in at the job's gate number `of_job`, which is the portal's login number `of_portal`.
    fn log_in(&self, job: &Process, of_job: usize, of_portal: usize) {
        let last_word = |process: &Process, wording: &str, number: usize| {
            let said = || process.output().lines().filter(|line| line.contains(wording)).nth(number).map(String::from);
            until(&format!("line {number} with {wording}"), || said().is_some());
            said().unwrap().rsplit(' ').next().unwrap().to_owned()
        };
        let mut view = View::open(&json!({"gateUrl": last_word(job, "  open ", of_job)}));
        view.enter(&last_word(&self.portal, "one-time code", of_portal), "Tab");
        view.enter(&crate::operating::serving::captcha(&self.url), "Enter");
        view.hear("发票查询");
    }

    fn files(&self, ending: &str) -> Vec<String> {
        let names =
            fs::read_dir(self.home.path("out")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name.ends_with(ending)).collect()
    }

    /// How many rows each company has in a workbook.
    fn rows_by_company(&self, name: &str) -> BTreeMap<String, usize> {
        let mut book = calamine::open_workbook_auto(self.home.path(name)).unwrap();
        let mut counts = BTreeMap::new();
        for row in book.worksheet_range_at(0).unwrap().unwrap().rows().skip(1) {
            assert_eq!(row[1].to_string()[4..6], format!("{:0>2}", row[0].to_string()));
            *counts.entry(row[0].to_string()).or_default() += 1;
        }
        counts
    }

    fn report(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(self.home.path(name)).unwrap().into_deserialize().map(Result::unwrap).collect()
    }
}

#[test]
fn eleven_companies_are_delivered_and_a_retry_does_only_the_twelfth() {
    let office = Office::new();
    let mut job = office.start("companies.toml", &["--as-of", "2026-02-10"]);
    for login in 0..12 {
        office.log_in(&job, login, login);
    }
    assert!(!job.ends_well());
    for wording in ["item 7 of 12 7 (6 done)", "Of 12 items: 11 done, 1 failed.", "数据正在维护", "INCOMPLETE"] {
        job.line(wording);
    }
    assert_eq!(office.rows_by_company("out/invoices-2026-01.xlsx").len(), 11);

    let (ok, said) = office.home.cli(&["retry", &job.word("agent-node retry"), "--out", "again"]);
    assert!(ok && said.contains("1 done, 11 skipped") && !said.contains("PENDING"), "{said}");
    let rows = office.rows_by_company("again/invoices-2026-01.xlsx");
    // January has 82 invoices, and each company a third of them.
    assert_eq!((rows.len(), rows.values().sum::<usize>()), (12, 82 * 4));
}

#[test]
fn each_invoices_pdf_is_saved_across_a_logout_and_next_month_only_the_new_ones() {
    let office = Office::new();
    let mut january = office.start("pdfs.toml", &["--as-of", "2026-02-01"]);
    office.log_in(&january, 0, 0);
    january.line("item 40 of 82");
    office.log_in(&january, 1, 1);
    january.line("item 70 of 82");
    assert!(january.ends_well(), "{}", january.output());
    let report = office.report("out/report.csv");
    assert_eq!((report.len(), office.files(".pdf").len()), (82, 82));
    for line in report {
        has(fs::read_to_string(office.home.path(&format!("out/{}.pdf", line["key"]))).unwrap(), &line["key"]);
        assert_eq!(line["校验码"], line["key"].chars().rev().take(8).collect::<String>());
    }

    fs::remove_dir_all(office.home.path("out")).unwrap();
    let mut february = office.start("pdfs.toml", &["--as-of", "2026-03-01"]);
    office.log_in(&february, 0, 2);
    february.line("item 120 of 156");
    office.log_in(&february, 1, 3);
    assert!(february.ends_well(), "{}", february.output());
    february.line("Of 156 items: 74 done, 82 skipped.");
    assert_eq!(office.files(".pdf").len(), 74);
}

/// A title above the headings, codes with leading zeros, and dates as dates. Every fiftieth is over the portal's limit.
fn write_expenses(office: &Office, count: u32) {
    use rust_xlsxwriter::{Format, Workbook};
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write(0, 0, "一月费用").unwrap().write_row(2, 0, ["单据号", "日期", "金额", "事由"]).unwrap();
    for number in 1..=count {
        let row = number + 2;
        sheet.write_with_format(row, 0, number, &Format::new().set_num_format("000000")).unwrap();
        sheet.write_with_format(row, 1, 46_023 + number % 28, &Format::new().set_num_format("d.m.yyyy")).unwrap();
        sheet.write(row, 2, if number % 50 == 0 { 60_000.0 } else { f64::from(number) + 0.25 }).unwrap();
        sheet.write(row, 3, "${1 + 1} 差旅").unwrap();
    }
    book.save(office.home.path("expenses.xlsx")).unwrap();
}

#[test]
fn through_kills_at_random_moments_the_site_gets_no_record_twice_and_each_state_is_true() {
    let (records, kills) = (setting("RECORDS", 100), setting("KILLS", 10));
    let office = Office::new();
    write_expenses(&office, records as u32);
    let start = || office.start("expenses.toml", &["--input", "expenses=@expenses.xlsx"]);
    let at_the_site = || -> Vec<Value> {
        serde_json::from_str(&http().get(format!("{}/expenses.json", office.url)).send().unwrap().text().unwrap())
            .unwrap()
    };
    let mut random = seeded();
    let mut job = start();
    office.log_in(&job, 0, 0);
    for kill in 0..kills {
        // Most come in the middle of the loop, and every fourth while the node starts.
        let wanted = at_the_site().len() + 1 + random(4);
        if kill % 4 == 3 {
            std::thread::sleep(Duration::from_millis(random(2000) as u64));
        } else {
            until("more records", || at_the_site().len() >= wanted);
            std::thread::sleep(Duration::from_millis(random(300) as u64));
        }
        job.signal(Signal::KILL);
        job.ends_well();
        job = start();
    }
    while !job.output().contains("INCOMPLETE") {
        let before = at_the_site().len();
        until("progress", || at_the_site().len() > before || job.output().contains("INCOMPLETE"));
    }
    assert!(!job.ends_well());
    has(job.output(), "金额超出单笔限额");

    let saved = at_the_site();
    let report = office.report("out/report.csv");
    assert_eq!(report.len(), records);
    for line in &report {
        let copies = saved.iter().filter(|expense| expense["number"] == line["key"]).count();
        let is_true = match line["state"].as_str() {
            "done" | "skipped" => copies == 1,
            "failed" => copies == 0 && line["error"].contains("金额超出单笔限额"),
            _ => copies <= 1,
        };
        assert!(is_true, "{line:?} is at the site {copies} times");
    }
    let unknown = report.iter().filter(|line| line["state"] == "unknown").count();
    println!("{} records at the site, {unknown} unknown", saved.len());
    assert!(unknown <= kills);
    assert_eq!(saved[0], json!({"number": "000001", "day": "2026-01-02", "amount": "1.25", "reason": "${1 + 1} 差旅"}));
}
