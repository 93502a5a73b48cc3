use std::fmt;

views! {
    /// What kind of problem it is. Scripts rely on these names.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum Code {
        Access, AdoptedTwin, AgentBrokenHeader, AgentByteOrderMark, AgentFailed, AgentFolderMoved,
        AgentLongName, AgentNoDescription, AgentNoHeader, AgentNoName, AgentNotFound, AgentNotMap,
        AgentNotText, AgentNotUtf8, AgentOption, AgentRepeatedKey, AgentUnclosedHeader, AgentUnreadable,
        AlreadyConnected, AlreadySent, AlreadyUndone, AmbiguousHeader, AmbiguousProject, AmbiguousSource,
        AmbiguousTeam, AnswerLost, Approved, AssetTooLarge, AwaitsReview, BaseWithdrawn, Behind, BehindTeam,
        BeingWritten, BlankBeforeHeader, BodyTooLarge, Bom, BrokenLink, BrokenReference, Cancelled,
        CannotEdit, CannotPublish, CaseLeftOut, Certificate, ChangeTheSecret, ChangedByHand, ChangedOutside,
        ChangedSince, ChangedUpstream, ChangesConflict, CheckFailed, CleanFileKept, ClientIdNeeded,
        ClientSecretNeeded, CodexConfigUnusable, CodexPerProject, CodexSwitchStale, CommandNotFound,
        CompatibilityTooLong, ConfigUnusable, ConfirmationNeeded, ConflictMarkers, ConnectionExpired,
        ConnectionMissing, ConnectionUndeclared, ConnectionWithheld, Connects, CopiesDiffer, CoreIsGlobal,
        CredentialRead, Damaged, DamagedBundle, DamagedVersion, Database, DatabaseDamaged, DeadPath, Denied,
        DescribedByBody, DescriptionCut, DescriptionTooLong, DiffersFromAdopted, Digest, Disabled, DiskFaulty,
        Diverged, DraftChanged, DraftKept, DraftMissing, DraftNotKept, DuplicateKey, EditedMeanwhile,
        EditorFailed, Empty, EmptyDescription, EmptyFile, EmptyRemote, EmptyRequest, EncodedBlob,
        EntryChanged, EntryMissing, EntryOutdated, EntryStays, EntryTaken, EntryUnwanted, ErrorOutput,
        Estimate, Exists, ExtraSkill, FaultyHeader, FileMissing, FileNameCase, FileTooLarge, FilesChanged,
        Flagged, FlaggedLeftOut, FlatFile, FolderAway, FolderUnreadable, Forked, GaveWay, Git, GitFailed,
        GitMissing, GivenUp, HandoffExpired, HandoffRefused, HeaderEndsEarly, HeaderIgnored, HeaderTooDeep,
        HeaderTooLarge, HeldBack, HeldByRun, HiddenByHeader, HiddenByPolicy, HiddenBySetting,
        HiddenCharacters, HiddenUntilPaths, HistoryIncomplete, HostKey, InTheWay, InsecureUrl, Internal,
        InvalidAddress, InvalidAnswer, InvalidAsset, InvalidCases, InvalidData, InvalidHandoff, InvalidHeader,
        InvalidIndex, InvalidInput, InvalidLaunch, InvalidLock, InvalidManifest, InvalidModel, InvalidName,
        InvalidOutput, InvalidPath, InvalidProject, InvalidRemote, InvalidRequest, InvalidSecret,
        InvalidServer, InvalidSetting, InvalidSettings, InvalidSource, InvalidStage, InvalidTeamSkill,
        InvalidToken, InvalidUrl, InvalidValue, InvalidVariable, Io, Joined, KeptInBackup, KeptInGit,
        KeyringFailed, KeyringLocked, LastCopy, LeftOut, LfsPointer, LfsUnavailable, LibraryDamaged,
        LibraryMended, LibraryMissing, LinkDangling, LinkFailed, LinkInGit, LinkMissing, LinkOutdated,
        LinkRefused, LinkUnwanted, LinkedFile, ListedAs, ListedTwice, LittleHistory, LocalFileKept,
        LockOutdated, LockStays, LoginDropped, LongBody, LooseHeader, LostSnapshot, LostVersion, ManualOnly,
        McpFailed, Merged, MisplacedKey, MissingBundle, MissingTool, ModelFailed, Moved, MovedAside, MovedOff,
        NameInUse, NameMismatch, NameOnly, NameRepeated, NameStyle, NameTaken, NameTakenInTeam, NamesOnly,
        NeedsApproval, NeedsUnattended, NestedDescription, NestedLeftOut, NestedSkill, NewerFormat, NoAgent,
        NoCases, NoConditionalWrites, NoConflict, NoCredentials, NoDescription, NoDraft, NoEndpoints,
        NoFailures, NoFileManager, NoFix, NoFolder, NoHeader, NoHome, NoImage, NoKeyring, NoManualOnly,
        NoMcpConfig, NoName, NoOccasion, NoOriginal, NoProject, NoProposal, NoReason, NoRemote, NoReview,
        NoSession, NoSkillFile, NoSkills, NoSource, NoStages, NoSuchBucket, NoSuchPath, NoSuchRef, NoTeam,
        NoTools, NoUpdate, NotABucket, NotAFolder, NotALibrary, NotAMap, NotAServer, NotAString, NotATeam,
        NotAWorkingFolder, NotAllowed, NotApproved, NotAsked, NotCompared, NotDeclared, NotDelivered,
        NotForAgent, NotForServers, NotFound, NotGlobal, NotHeldBack, NotInLibrary, NotInSource, NotInStage,
        NotInstalled, NotListable, NotLoggedIn, NotOnPath, NotOpened, NotOwnAgent, NotPortable, NotPreviewed,
        NotPublished, NotSetAside, NotShared, NotSynced, NotText, NotUndoable, NotUnmanaged, NothingChosen,
        NothingToApprove, NothingToMerge, NothingToPurge, NothingToResume, NothingToSend, NothingToUndo,
        Offline, OneAlias, OriginalUpdated, OtherBase, OutputMissing, OutputsTooLarge, OverBudget,
        OverlappingHome, Overridden, PathRewritten, PathsRewritten, PersonalRemote, PinOverridden, Pinned,
        PipedDownload, PlaceholderDescription, PortTaken, PortUnavailable, PrivateFile, PrivateSkills,
        ProgramFailed, ProgramNotFound, ProjectExists, ProjectMissing, ProviderFailed, PurgeIncomplete,
        PurgedElsewhere, PurgedFile, PushRefused, RateLimited, RemoteBusy, RemoteExists, RemoteUnreadable,
        RemovalOverruled, Renamed, Renumbered, Repaired, Repeat, RepeatedInput, RepeatedStage, RequiredOff,
        RequiredTools, ReservedName, ReviewChanged, ReviewEnded, RewoundRemote, RunEnded, RunLeftFiles,
        RunRefused, RunTimedOut, SawOutside, ScanExpired, Scripts, Secret, SecretHeldBack, SecretInAddress,
        SecretInLibrary, SecretInServer, SecretInText, SecretInVersion, SecretLeft, SeeAlso, Server,
        ServerChanged, ServerCrashed, ServerFolderMissing, ServerInvalidAnswer, ServerNotApproved, ServerOff,
        ServerTimedOut, ServerUnauthorized, ServerUnreachable, SetAside, SetInEnvironment, SettingsTracked,
        Shadowed, ShadowsBuiltin, SharedTrigger, SiblingNeeded, SiblingRenamed,
        SiblingReplaced, SiblingUndeclared, SignInDenied, SignInRefused, SignInTimedOut, SimilarDescription,
        SkillTooLarge, Skipped, SkippedFolder, StageBusy, StageFailed, StageWaits, StateRecovered,
        StillDeclared, StillGlobal, StillHeld, StillNeeded, TeamAhead, TeamList, TeamSkill, TestLimit,
        TextNotFound, TextRepeated, TimedOut, TokenAlive, TokenNeeded, TokenRefused, TooDeep, TooLarge,
        TooManyFiles, ToolNotApproved, ToolTimedOut, Tools, ToolsChanged, TreeMismatch, TrialStopped, TriedTwice,
        TryingDraft, TwinNames, UnapprovedCode, Unauthorized, Unchanged, UnclosedHeader, UndeclaredInStage,
        Unfinished, UnknownAgent, UnknownAsset, UnknownBranch, UnknownConnection, UnknownEndpoint,
        UnknownField, UnknownFile, UnknownGroup, UnknownInput, UnknownKey, UnknownModel, UnknownOperation,
        UnknownProject, UnknownProvider, UnknownQuestion, UnknownRecords, UnknownReference, UnknownRemote,
        UnknownRequest, UnknownReview, UnknownRoute, UnknownRun, UnknownSet, UnknownSkill, UnknownSource,
        UnknownStage, UnknownTest, UnknownTool, UnknownVersion, Unpublished, Unreadable, UnreadableSettings,
        UnreadableUpstream, Unresolved, UnresolvedConflict, UnsafePath, UnsafeSkill, UnseenTriggers, Unsent,
        Unsupported, UntrustedProject, UpgradeDue, Usage, Utf16, VariableTaken, VariableUnset, Varies,
        VendoredOutOfSight, VersionUnavailable, VersionsDiffer, Window, Withdrawn, WriteRefused,
        WrittenBehindLink, WrongFileName, WrongFolder, WrongHost, WrongMethod, WrongOrigin, WrongRegion,
        YamlAlias, YamlInvalid, YamlRecovered,
        /// Stored by another release, and unknown to this one.
        #[serde(other)]
        Other,
    }
}

impl fmt::Display for Code {
    /// As in JSON.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

#[cfg(test)]
impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        name.eq(&self.to_string())
    }
}

macro_rules! same_codes {
    ($other:ident: $($code:ident,)*) => {
        impl From<$other::Code> for Code {
            fn from(code: $other::Code) -> Self {
                match code {
                    $($other::Code::$code => Self::$code,)*
                }
            }
        }
    };
}

same_codes! {
    skillyard_skill:
    AmbiguousHeader, BlankBeforeHeader, Bom, BrokenLink, BrokenReference, CannotEdit, CompatibilityTooLong,
    ConflictMarkers, DescriptionCut, DescriptionTooLong, DuplicateKey, EmptyFile, FileTooLarge, HeaderTooDeep,
    HeaderTooLarge, InvalidHeader, InvalidValue, Io, LongBody, MisplacedKey, NameMismatch, NameStyle,
    NestedDescription, NestedSkill, NoDescription, NoHeader, NoName, NoOccasion, NotAMap, NotAString, NotText,
    PlaceholderDescription, UnclosedHeader, UnknownKey, UnknownSkill, UnseenTriggers, Utf16, YamlAlias,
    YamlInvalid, YamlRecovered,
}

same_codes! {
    skillyard_fetch:
    Cancelled, Certificate, Damaged, Denied, Digest, Empty, Exists, GitFailed, GitMissing, HostKey,
    InvalidAddress, InvalidIndex, InvalidRemote, InvalidSetting, InvalidSource, Io, NoConditionalWrites,
    NoCredentials, NoSuchBucket, NoSuchPath, NoSuchRef, NotFound, Offline, PushRefused, RemoteBusy,
    RemoteUnreadable, Server, TooLarge, UnknownEndpoint, UnsafePath, Unsupported, WrongRegion,
}
