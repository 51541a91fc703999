//! Straight-line WGSL in which every value has a name and is computed once.

use std::fmt;

use rustc_hash::FxHashMap;

/// The components of a WGSL vector.
pub(super) const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

/// Declarations of constants of type `u32`.
pub(super) fn constants(values: &[(&str, usize)]) -> String {
    values
        .iter()
        .map(|(name, value)| format!("const {name} = {value}u;\n"))
        .collect()
}

/// Names with commas between them.
pub(super) fn joined(names: impl Iterator<Item = Name>) -> String {
    names
        .map(|name| name.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// The name of a value or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name(usize);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

#[derive(Default)]
pub(super) struct Code {
    text: String,
    names: usize,
    values: FxHashMap<String, Name>,
}

impl Code {
    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// Names the value of an expression. The same expression gets the same name until the section
    /// ends, so a section must not change a variable and then read it again.
    pub(super) fn value(&mut self, expression: String) -> Name {
        if let Some(&name) = self.values.get(&expression) {
            return name;
        }
        let name = self.declare("let", &expression);
        self.values.insert(expression, name);
        name
    }

    /// Names the value of an expression that reads memory which may have changed since it was last
    /// read.
    pub(super) fn fresh_value(&mut self, expression: String) -> Name {
        self.declare("let", expression)
    }

    pub(super) fn variable(&mut self, first_value: Name) -> Name {
        self.declare("var", first_value)
    }

    fn declare(&mut self, keyword: &str, expression: impl fmt::Display) -> Name {
        let name = Name(self.names);
        self.names += 1;
        self.line(format!("{keyword} {name} = {expression};"));
        name
    }

    /// Returns the lines that were written since the last section ended.
    pub(super) fn end_section(&mut self) -> String {
        self.values.clear();
        std::mem::take(&mut self.text)
    }
}
