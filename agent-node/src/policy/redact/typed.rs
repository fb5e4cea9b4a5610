//! Remembers what has been typed into password fields.

use super::redactor::Redactor;

/// What has been typed into one session's password fields.
#[derive(Default)]
pub struct TypedPasswords {
    fields: Vec<(String, String)>,
    redactor: Option<Redactor>,
}

impl TypedPasswords {
    const MAX_KEPT: usize = 64;
    /// Anything shorter would redact ordinary text.
    const MIN_CHARS: usize = 4;

    pub fn learn(&mut self, field: &str, value: &str) {
        if !(Self::MIN_CHARS..=1024).contains(&value.chars().count()) {
            return;
        }
        // Typing on, or taking back, is still the same password.
        self.fields.retain(|(own, old)| own != field || !(value.starts_with(old) || old.starts_with(value)));
        if self.fields.len() == Self::MAX_KEPT {
            // The first stay: flooding a field must not make the node forget what the person typed.
            self.fields.remove(Self::MAX_KEPT / 2);
        }
        self.fields.push((field.into(), value.into()));
        self.redactor = None;
    }

    /// Makes what is known so far final, so that later typing in the same fields cannot replace it.
    pub fn finish(&mut self) {
        self.fields.iter_mut().for_each(|(field, _)| field.clear());
    }

    pub fn values(&self) -> Vec<String> {
        self.fields.iter().map(|(_, value)| value.clone()).collect()
    }

    pub fn redactor(&mut self) -> &Redactor {
        let values = self.fields.iter().map(|(_, value)| value.as_str());
        self.redactor.get_or_insert_with(|| {
            Redactor::new(values, Vec::new()).expect("the pattern is escaped and its size bounded")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_finished_password_is_redacted_and_a_final_one_stays() {
        let mut typed = TypedPasswords::default();
        for value in ["hunt-er-", "hunt-er-22", "hunt-er-2"] {
            typed.learn("f", value);
        }
        typed.finish();
        typed.learn("f", "hunt-er-2x");
        let mut text = "hunt-er- hunt-er-2".to_owned();
        typed.redactor().text(&mut text);
        assert_eq!(text, "hunt-er- [secret]");
    }
}
