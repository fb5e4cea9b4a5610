use super::super::spool::{Line, Row};
use super::*;
use agent_spi::driver::{Sign, Source, Table, TotalKind};
use agent_spi::ops::{Proof, SignName};
use proptest::prelude::*;

const ALL: Demands<'static> = Demands { all_pages: true, require: &[], ignore: &[] };

fn row(cells: &[&str]) -> Line {
    Line::Row(Row { cells: cells.iter().map(|cell| cell.to_string()).collect(), ..Row::default() })
}

/// What a site shows of its paging.
#[derive(Debug, Clone, Copy)]
struct Site {
    rows: u64,
    size: u64,
    shows_total: bool,
    shows_numbers: bool,
    shows_ranges: bool,
    numbers_its_rows: bool,
}

/// A page as the pager calls it, from 0, and the records that are on it.
type Served = (u64, Vec<u64>);

impl Site {
    fn pages(&self) -> Vec<Served> {
        let records = |page: u64| (page * self.size..self.rows.min((page + 1) * self.size)).collect();
        (0..self.rows.div_ceil(self.size)).map(|page| (page, records(page))).collect()
    }

    fn verdict_on(&self, served: &[Served]) -> Verdict {
        let (mut evidence, mut lines) = (Evidence::default(), Vec::new());
        for (page, records) in served {
            let mut table = Table::default();
            table.page = self.shows_numbers.then_some(page + 1);
            table.page_count = self.shows_numbers.then_some(self.rows.div_ceil(self.size));
            table.range = self.shows_ranges.then_some((page * self.size + 1, self.rows.min((page + 1) * self.size)));
            evidence.note_total((self.shows_total || self.shows_ranges).then_some(self.rows));
            for record in records {
                evidence.rows += 1;
                let number = if self.numbers_its_rows { evidence.rows.to_string() } else { String::new() };
                lines.push(row(&[&number, &format!("INV-{record}"), "paid"]));
            }
            lines.push(Line::PageEnd);
            evidence.note_page(&table, true);
        }
        evidence.ending = Ending::LastPage;
        evidence.signs.extend(find_repeat(&lines, &[], false).unwrap());
        judge(&evidence, &ALL)
    }
}

prop_compose! {
    /// A site that shows at least one of a total, numbers and ranges, with two of its pages.
    fn any_site()(size in 1..30_u64, pages in 2..12_u64)(
        size in Just(size),
        rows in size * (pages - 1) + 1..=size * pages,
        shown in 1..8_u8,
        numbers_its_rows in any::<bool>(),
        picked in prop::sample::subsequence((0..pages as usize).collect::<Vec<_>>(), 2).prop_shuffle(),
    ) -> (Site, usize, usize) {
        let (shows_total, shows_numbers, shows_ranges) = (shown & 1 > 0, shown & 2 > 0, shown & 4 > 0);
        (Site { rows, size, shows_total, shows_numbers, shows_ranges, numbers_its_rows }, picked[0], picked[1])
    }
}

fn is_complete(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Complete(_))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(14), ..ProptestConfig::default() })]

    #[test]
    fn every_page_in_its_order_is_complete((site, _, _) in any_site()) {
        prop_assert!(is_complete(&site.verdict_on(&site.pages())));
    }

    #[test]
    fn a_dropped_page_is_never_complete((site, dropped, _) in any_site()) {
        let mut pages = site.pages();
        pages.remove(dropped);
        prop_assert!(!is_complete(&site.verdict_on(&pages)));
    }

    #[test]
    fn a_repeated_page_is_never_complete((site, repeated, before) in any_site()) {
        let mut pages = site.pages();
        pages.insert(before, pages[repeated].clone());
        prop_assert!(!is_complete(&site.verdict_on(&pages)));
    }

    #[test]
    fn one_pages_rows_in_place_of_anothers_are_never_complete((site, from, to) in any_site()) {
        let mut pages = site.pages();
        pages[to].1 = pages[from].1.clone();
        prop_assert!(!is_complete(&site.verdict_on(&pages)));
    }

    #[test]
    fn swapped_pages_that_say_where_they_belong_are_never_complete((site, first, second) in any_site()) {
        prop_assume!(site.shows_numbers || site.shows_ranges);
        let mut pages = site.pages();
        pages.swap(first, second);
        prop_assert!(!is_complete(&site.verdict_on(&pages)));
    }

    #[test]
    fn a_row_that_comes_twice_in_place_of_another_is_never_complete((site, from, to) in any_site()) {
        let mut pages = site.pages();
        pages[to].1[0] = pages[from].1[0];
        prop_assert!(!is_complete(&site.verdict_on(&pages)));
    }
}

fn one_page(rows: u64) -> Evidence {
    Evidence { rows, pages: 1, ending: Ending::NoPager, ..Evidence::default() }
}

#[test]
fn a_sign_is_an_error_only_where_all_was_asked_for_and_it_is_not_ignored() {
    let mut evidence = one_page(20);
    evidence.add_sign(Sign::new(SignName::Pager, "a button"));
    assert!(matches!(judge(&evidence, &Demands::default()), Verdict::Partial(_)));
    assert!(matches!(judge(&evidence, &ALL), Verdict::Incomplete { why, .. } if why.contains(r#"ignore "pager""#)));
    assert_eq!(judge(&evidence, &Demands { ignore: &[SignName::Pager], ..ALL }), Verdict::Complete(vec![Proof::Alone]));
}

#[test]
fn a_required_proof_must_hold() {
    let asked = Demands { require: &[Proof::Total], ..Demands::default() };
    assert!(matches!(judge(&one_page(20), &asked), Verdict::Incomplete { .. }));
    assert!(is_complete(&judge(&Evidence { stated_total: Some(20), ..one_page(20) }, &asked)));
}

#[test]
fn a_response_with_more_records_speaks_against_unless_the_page_has_filtered_them() {
    let with_source = |records, total, stated_total| {
        let mut source = Source::default();
        (source.records, source.total) = (records, total);
        is_complete(&judge(&Evidence { source: Some(source), stated_total, ..one_page(20) }, &ALL))
    };
    assert!(
        !with_source(20, Some(640), None) && !with_source(20, Some(640), Some(20)) && !with_source(640, None, None)
    );
    assert!(with_source(20, Some(20), None) && with_source(640, None, Some(20)));
}

#[test]
fn records_that_read_alike_are_no_repeat_where_no_column_is_unique() {
    let page = [row(&["Coffee", "3"]), row(&["Tea", "3"]), row(&["Coffee", "4"]), Line::PageEnd];
    let lines = [&page[..], &page[..1]].concat();
    assert_eq!(find_repeat(&lines, &[], false).unwrap(), None);
}

/// The outcome for two pages of two rows, 1.10 to 4.40, with these totals at the end of each page.
fn sums_with(totals: [&[(TotalKind, &str)]; 2]) -> (bool, bool) {
    let mut lines = Vec::new();
    for (amounts, totals) in [["1.10", "2.20"], ["3.30", "4.40"]].into_iter().zip(totals) {
        lines.extend(amounts.map(|amount| row(&["x", amount])));
        lines.extend(totals.iter().map(|(kind, value)| Line::Total(*kind, vec![String::new(), value.to_string()])));
        lines.push(Line::PageEnd);
    }
    let sums = check_sums(&lines, &["Name".into(), "Amount".into()], None).unwrap();
    (sums.adds_up, sums.sign.is_some())
}

#[test]
fn a_total_proves_or_objects_only_where_it_is_plainly_the_columns_sum() {
    use TotalKind::{Grand, Other, Part};
    assert_eq!(sums_with([&[(Grand, "11.00")], &[(Grand, "11.00")]]), (true, false));
    assert_eq!(sums_with([&[(Part, "3.30"), (Grand, "64.00")], &[(Part, "7.70"), (Grand, "64.00")]]), (false, true));
    assert_eq!(sums_with([&[(Grand, "3.30")], &[(Grand, "7.70")]]), (false, false), "each page's own sum");
    assert_eq!(sums_with([&[], &[(Grand, "2.75")]]), (false, false), "an average");
    assert_eq!(sums_with([&[], &[(Grand, "11.01")]]), (false, false), "rounding");
    assert_eq!(sums_with([&[], &[(Other, "2.09"), (Grand, "13.09")]]), (false, false), "with a tax");
}
