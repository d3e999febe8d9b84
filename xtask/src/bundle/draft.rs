//! A bundle whose libraries are still being reduced.

use super::layout::LIBRARIES_MODULE;
use super::text::Span;

/// The source of the libraries, and the solution's source before and after them.
#[derive(Clone)]
pub struct Draft {
    pub before: String,
    pub libraries: String,
    pub after: String,
}

impl Draft {
    /// Formats the start of the libraries' module. It enables the lints that find unused code, even
    /// if the solution allows them.
    fn format_module_start() -> String {
        format!(
            "\n#[warn(warnings, dead_code, unused_imports, unused_macros)] mod {LIBRARIES_MODULE} {{\n"
        )
    }

    pub fn render(&self) -> String {
        format!(
            "{}{}{}}}\n{}",
            self.before,
            Draft::format_module_start(),
            self.libraries,
            self.after
        )
    }

    pub fn libraries_span(&self) -> Span {
        let start = self.before.len() + Draft::format_module_start().len();
        start..start + self.libraries.len()
    }
}
