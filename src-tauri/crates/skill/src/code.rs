//! The kinds of [`Problem`](crate::Problem).

macro_rules! codes {
    ($($kind:ident = $name:literal,)*) => {
        /// Later versions may add more.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[cfg_attr(not(feature = "in-step"), non_exhaustive)]
        pub enum Code {
            $($kind,)*
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

codes! {
    AmbiguousHeader = "ambiguous_header",
    BlankBeforeHeader = "blank_before_header",
    Bom = "bom",
    BrokenLink = "broken_link",
    BrokenReference = "broken_reference",
    CannotEdit = "cannot_edit",
    CompatibilityTooLong = "compatibility_too_long",
    ConflictMarkers = "conflict_markers",
    DescriptionCut = "description_cut",
    DescriptionTooLong = "description_too_long",
    DuplicateKey = "duplicate_key",
    EmptyFile = "empty_file",
    FileTooLarge = "file_too_large",
    HeaderTooDeep = "header_too_deep",
    HeaderTooLarge = "header_too_large",
    InvalidHeader = "invalid_header",
    InvalidValue = "invalid_value",
    Io = "io",
    LongBody = "long_body",
    MisplacedKey = "misplaced_key",
    NameMismatch = "name_mismatch",
    NameStyle = "name_style",
    NestedDescription = "nested_description",
    NestedSkill = "nested_skill",
    NoDescription = "no_description",
    NoHeader = "no_header",
    NoName = "no_name",
    NoOccasion = "no_occasion",
    NotAMap = "not_a_map",
    NotAString = "not_a_string",
    NotText = "not_text",
    PlaceholderDescription = "placeholder_description",
    UnclosedHeader = "unclosed_header",
    UnknownKey = "unknown_key",
    UnknownSkill = "unknown_skill",
    UnseenTriggers = "unseen_triggers",
    Utf16 = "utf16",
    YamlAlias = "yaml_alias",
    YamlInvalid = "yaml_invalid",
    YamlRecovered = "yaml_recovered",
}
