//! Expands proconio's two attributes, `#[fastout]` and `#[derive_readable]`, as the real ones do.

use super::text::{get_byte_range, parse, Edits};
use anyhow::Result;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{AttrStyle, Attribute, Block, ImplItemFn, ItemFn, ItemStruct};

pub fn expand_attributes(text: &str) -> Result<String> {
    if !text.contains("fastout") && !text.contains("derive_readable") {
        return Ok(text.to_string());
    }
    let mut expander =
        Expander { edits: Edits::new(text), has_macro_use: text.contains("macro_use") };
    expander.visit_file(&parse(text)?);
    Ok(expander.edits.apply())
}

const FASTOUT_START: &str = "
    // The expansion of #[fastout]. The buffer is flushed when the function returns.
    let mut fastout_buffer = FUNCTION();
    #[allow(unused_macros)]
    macro_rules! print {
        ($($text:tt)*) => {{ use std::io::Write as _; std::write!(fastout_buffer, $($text)*).unwrap(); }};
    }
    #[allow(unused_macros)]
    macro_rules! println {
        ($($text:tt)*) => {{ use std::io::Write as _; std::writeln!(fastout_buffer, $($text)*).unwrap(); }};
    }
    let fastout_result = {";

const FASTOUT_END: &str = "    };
    std::io::Write::flush(&mut fastout_buffer).unwrap();
    fastout_result
";

struct Expander<'a> {
    edits: Edits<'a>,
    /// Whether `#[macro_use]` may have imported the attributes, which imports no functions.
    has_macro_use: bool,
}

impl Expander<'_> {
    /// Removes the attribute `name`, and returns the path of the shim's function that replaces it.
    fn take_attribute(&mut self, attributes: &[Attribute], name: &str) -> Option<String> {
        let is_named = |attribute: &&Attribute| {
            attribute.path().segments.last().is_some_and(|last| last.ident == name)
        };
        let attribute = attributes.iter().find(is_named)?;
        self.edits.remove(get_byte_range(attribute));
        // Reusing the attribute's path keeps its import in use, which avoids a warning.
        Some(match self.has_macro_use {
            true => format!("::proconio::{name}"),
            false => self.edits.text[get_byte_range(attribute.path())].to_string(),
        })
    }

    /// Expands any `#[fastout]`. The body becomes an inner block, so that its locals are dropped
    /// before the flush.
    fn expand_fastout(&mut self, attributes: &[Attribute], body: &Block) {
        if let Some(function) = self.take_attribute(attributes, "fastout") {
            let body = get_byte_range(body);
            let last_inner =
                attributes.iter().rfind(|attribute| matches!(attribute.style, AttrStyle::Inner(_)));
            self.edits.insert(
                last_inner.map_or(body.start + 1, |attribute| get_byte_range(attribute).end),
                FASTOUT_START.replace("FUNCTION", &function),
            );
            self.edits.insert(body.end - 1, FASTOUT_END);
        }
    }
}

impl Visit<'_> for Expander<'_> {
    fn visit_item_fn(&mut self, function: &ItemFn) {
        self.expand_fastout(&function.attrs, &function.block);
        visit::visit_item_fn(self, function);
    }

    fn visit_impl_item_fn(&mut self, function: &ImplItemFn) {
        self.expand_fastout(&function.attrs, &function.block);
        visit::visit_impl_item_fn(self, function);
    }

    fn visit_item_struct(&mut self, item: &ItemStruct) {
        let Some(function) = self.take_attribute(&item.attrs, "derive_readable") else { return };
        let source = "::proconio::source";
        let mut fields = String::new();
        for (field, member) in item.fields.iter().zip(item.fields.members()) {
            let field_type = &self.edits.text[get_byte_range(&field.ty)];
            let member = member.to_token_stream();
            fields += &format!("{member}: {function}::<{field_type}, R, S>(source), ");
            self.edits.replace(
                get_byte_range(&field.ty),
                format!("<{field_type} as {source}::Readable>::Output"),
            );
        }
        let code = format!(
            "\nimpl {source}::Readable for {} {{\n    type Output = Self;\n    \
             fn read<R: std::io::BufRead, S: {source}::Source<R>>(source: &mut S) -> Self {{\n        \
             Self {{ {fields}}}\n    }}\n}}",
            item.ident
        );
        self.edits.insert(get_byte_range(item).end, code);
    }
}
