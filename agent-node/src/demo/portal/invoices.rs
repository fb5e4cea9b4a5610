//! The portal's invoices. They are the same at every start.

use jiff::{ToSpan, civil::date};

pub const HEADINGS: [&str; 6] = ["发票号码", "开票日期", "销售方名称", "金额", "税额", "状态"];
/// The companies are numbered from 1. Whoever names none is company 0.
pub const COMPANIES: i64 = 12;
const A_YEAR: i64 = 960;
const YEARS: i64 = 15;
const SELLERS: [&str; 5] = [
    "示例办公用品有限公司",
    "示例云计算（北京）有限公司",
    "Example Freight, Ltd.",
    "示例\"优选\"商贸行",
    "示例餐饮管理有限公司",
];

pub type Invoice = [String; 6];

fn day_of(at: i64) -> String {
    date(2026, 1, 1).saturating_add((at * 365 / A_YEAR).days()).to_string()
}

fn number_of(company: i64, at: i64) -> String {
    format!("0026{company:02}{:014}", 4_400_000_000_000 + at * 37)
}

fn invoice(company: i64, at: i64) -> Invoice {
    let refund = at % 29 == 28;
    let cents = ((at + company * 101) * 7919 % 900_000 + 1250) * if refund { -1 } else { 1 };
    let amount = |cents: i64| format!("{:.2}", cents as f64 / 100.0);
    let state = if refund { "红冲" } else { "正常" };
    [
        number_of(company, at),
        day_of(at),
        SELLERS[at as usize % 5].into(),
        amount(cents),
        amount(cents * 13 / 100),
        state.into(),
    ]
}

/// Company 0 has about 80 a month, and each other a third of that.
fn places_of(company: i64) -> impl Iterator<Item = i64> {
    (0..A_YEAR * YEARS).filter(move |at| company == 0 || (at + company) % 3 == 0)
}

/// A company's invoices of a period, both ends included.
pub fn invoices(company: i64, from: &str, to: &str) -> Vec<Invoice> {
    let from_first = places_of(company).skip_while(|at| day_of(*at).as_str() < from);
    from_first.take_while(|at| day_of(*at).as_str() <= to).map(|at| invoice(company, at)).collect()
}

pub fn find(company: i64, number: &str) -> Option<Invoice> {
    places_of(company).find(|at| number_of(company, *at) == number).map(|at| invoice(company, at))
}

/// A field that only an invoice's own page shows.
pub fn check_code(invoice: &Invoice) -> String {
    invoice[0].chars().rev().take(8).collect()
}

/// One page, with one line of text.
pub fn pdf_of(invoice: &Invoice) -> String {
    let text = format!("BT /F 14 Tf 30 100 Td (Invoice {}, {}, CNY {}) Tj ET", invoice[0], invoice[1], invoice[3]);
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".into(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>".into(),
        format!("<</Length {}>>\nstream\n{text}\nendstream", text.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
    ];
    let mut pdf = String::from("%PDF-1.4\n");
    let mut offsets = String::from("xref\n0 6\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        offsets += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{pdf}{offsets}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", pdf.len())
}
