//! The cmdlets that are understood. Any other is unknown. `tests/powershell/cmdlets.rs` has examples and near misses.
//!
//! | Notation | Meaning |
//! |---|---|
//! | `Remove-Item\|ri\|rm` | A name with its aliases. A row may have several cmdlets. |
//! | `Force` | A switch. |
//! | `Filter=` | A parameter that takes a value. |
//! | `Path=1`, `Process=1+` | One that also takes the first unnamed argument; all the unnamed ones. |
//! | `...` | Any other argument is accepted, since none can change what the row says. |

use automode_core::{Catastrophe, Data, EffectKind, Publication, Purpose, Removal, Transfer, Writing};

use super::Action::{Acts, Does, Formats, Queries, Runs, Shows, Wraps};
use super::{Action, Cmdlet, code, files, locations, pipeline, web};

const fn row(names: &'static str, parameters: &'static str, action: Action) -> Cmdlet {
    Cmdlet { names, parameters, action }
}

/// A row for a cmdlet that has an effect outside the file system, whatever its arguments are.
const fn does(names: &'static str, kind: EffectKind, what: &'static str) -> Cmdlet {
    row(names, "...", Does(kind, what))
}

/// The parameters of a cmdlet that takes paths, and its others.
macro_rules! paths {
    ($others:literal) => {
        concat!("Path=1 LiteralPath|PSPath|LP= Filter= Include= Exclude= Force ", $others)
    };
}

const CHANGE: EffectKind = EffectKind::Write(Writing::Edit, Data::Opaque);
const DESTROY: EffectKind = EffectKind::Delete(Removal::Whole);

pub(super) static CMDLETS: &[Cmdlet] = &[
    // Objects in the pipeline.
    row(
        "ForEach-Object|%|foreach",
        "Process=1+ Begin= End= Parallel= MemberName= ArgumentList|Args= InputObject= ThrottleLimit= \
         TimeoutSeconds=",
        Runs(pipeline::for_each),
    ),
    row(
        "Where-Object|?|where",
        "Property|FilterScript=1 Value=2 InputObject= EQ|IEQ Like|ILike In|IIn ...",
        Runs(pipeline::filter),
    ),
    row(
        "Select-Object|select",
        "Property=1 ExpandProperty= ExcludeProperty= First= Last= Skip= SkipLast= Index= SkipIndex= Unique \
         CaseInsensitive Wait InputObject=",
        Runs(pipeline::select),
    ),
    row("Sort-Object|sort Get-Unique|gu", "InputObject= ...", Runs(pipeline::reorder)),
    row("Write-Output|echo|write", "InputObject=1+ NoEnumerate ...", Runs(pipeline::echo)),
    row(
        "Format-Table|ft Format-List|fl Format-Wide|fw Format-Custom|fc Out-String Join-String \
         Measure-Object|measure Get-Member|gm ConvertTo-Json ConvertFrom-Json ConvertTo-Csv ConvertFrom-Csv \
         ConvertTo-Html ConvertTo-Xml ConvertFrom-StringData ConvertFrom-Markdown",
        "InputObject= ...",
        Formats,
    ),
    row(
        "Get-Command|gcm Get-Alias|gal Get-Verb Get-Host Get-Culture Get-UICulture Get-TimeZone Get-Uptime Get-Error \
         New-TimeSpan Get-ExecutionPolicy Get-PSDrive|gdr Get-PSProvider Get-Module|gmo Get-InstalledModule \
         Get-PSRepository Get-Job|gjb Wait-Job|wjb",
        "PSSession|Session= CimSession= ...",
        Formats,
    ),
    row("Group-Object|group Compare-Object|compare|diff", "InputObject= ...", Wraps),
    row(
        "Write-Host Write-Verbose Write-Debug Write-Warning Write-Error Write-Information Write-Progress Out-Null \
         Out-Host|oh Out-Default Clear-Host|cls|clear Start-Sleep|sleep Set-StrictMode Wait-Process Remove-Job|rjb \
         Stop-Job|spjb Export-ModuleMember Remove-Module|rmo",
        "InputObject= ...",
        Shows,
    ),
    row("Get-Help|help|man", "Name=1 Full Detailed Examples Parameter=", Formats),
    row(
        "Get-Date",
        "Date=1 Format= UFormat= AsUTC Year= Month= Day= Hour= Minute= Second= UnixTimeSeconds=",
        Runs(pipeline::token),
    ),
    row("New-Guid", "", Runs(pipeline::new_guid)),
    row("Get-Random", "InputObject= Maximum=1 Minimum= Count= SetSeed=", Runs(pipeline::token)),
    row("New-Object", "TypeName=1 ArgumentList|Args=2 Property=", Runs(code::new_object)),
    row(
        "Add-Member",
        "NotePropertyName=1 NotePropertyValue=2 NotePropertyMembers= MemberType|Type= Name= Value= InputObject= \
         Force PassThru",
        Runs(pipeline::add_member),
    ),
    row("Set-Variable|sv|set New-Variable|nv", "Name=1 Value=2 Scope= Force", Runs(code::set_variable)),
    row("Remove-Variable|rv Clear-Variable|clv", "Name=1 Force", Runs(code::set_variable)),
    // Paths and directories.
    row(
        "Set-Location|cd|sl|chdir Push-Location|pushd",
        "Path=1 LiteralPath|PSPath|LP= PassThru",
        Runs(locations::set_location),
    ),
    row("cd.. cd\\ cd~", "", Runs(locations::set_location)),
    row("Pop-Location|popd", "PassThru", Runs(locations::pop_location)),
    row("Get-Location|pwd|gl", "", Runs(locations::get_location)),
    row("Join-Path", "Path|PSPath=1 ChildPath=2 AdditionalChildPath=3+ Resolve", Runs(locations::join_path)),
    row(
        "Split-Path",
        "Path|LiteralPath|PSPath=1 Parent Leaf LeafBase Extension Qualifier NoQualifier IsAbsolute Resolve",
        Runs(locations::split_path),
    ),
    row(
        "Resolve-Path|rvpa Convert-Path|cvpa",
        "Path=1 LiteralPath|PSPath|LP= Relative Force",
        Acts(locations::get_item),
    ),
    row("Get-Item|gi", paths!("Stream="), Acts(locations::get_item)),
    row(
        "Get-ChildItem|gci|ls|dir",
        "Path=1 Filter=2 LiteralPath|PSPath|LP= Include= Exclude= Recurse|s|r Depth= Force Name File|af Directory|ad \
         Hidden|ah|h ReadOnly|ar System|as Attributes=",
        Acts(locations::get_child_item),
    ),
    row("Test-Path", paths!("PathType|Type= IsValid NewerThan= OlderThan="), Acts(files::look)),
    row(
        "Get-FileHash Get-Acl Get-AuthenticodeSignature",
        "Path|FilePath=1 LiteralPath|PSPath|LP= Algorithm=2",
        Acts(files::look),
    ),
    row("Get-ItemProperty|gp Get-ItemPropertyValue|gpv", paths!("Name=2"), Acts(locations::get_property)),
    // Reading files.
    row(
        "Get-Content|gc|cat|type",
        paths!("Raw TotalCount|First|Head= Tail|Last= ReadCount= Encoding= Delimiter= AsByteStream Wait"),
        Acts(files::get_content),
    ),
    row(
        "Import-Csv|ipcsv Import-PowerShellDataFile Format-Hex|fhx",
        "Path=1 LiteralPath|PSPath|LP= Delimiter=2 Header= Encoding= Count= Offset=",
        Acts(files::import),
    ),
    row("Test-Json", "Json=1 Path= LiteralPath= Schema=", Acts(files::import)),
    row("Select-Xml", "XPath=1 Path=2 LiteralPath|PSPath|LP= Xml= Content= Namespace=", Acts(files::import)),
    row(
        "Select-String|sls",
        "Pattern=1 Path=2 LiteralPath|PSPath|LP= InputObject= Include= Exclude= SimpleMatch CaseSensitive Quiet List \
         NotMatch AllMatches Raw NoEmphasis Context= Encoding=",
        Acts(files::select_string),
    ),
    // Changing files.
    row(
        "Set-Content|sc Add-Content|ac Clear-Content|clc",
        paths!("Value=2 Encoding= NoNewline AsByteStream PassThru"),
        Acts(files::set_content),
    ),
    row(
        "Out-File",
        "Path|FilePath=1 LiteralPath|PSPath|LP= Encoding=2 Append NoClobber|NoOverwrite NoNewline Width= Force \
         InputObject=",
        Acts(files::set_content),
    ),
    row(
        "Tee-Object|tee",
        "Path|FilePath=1 LiteralPath|PSPath|LP= Append Encoding= Variable= InputObject=",
        Acts(files::tee),
    ),
    row(
        "Export-Csv|epcsv Export-Clixml",
        "Path=1 LiteralPath|PSPath|LP= Delimiter=2 Append NoClobber|NoOverwrite NoTypeInformation|NTI Encoding= \
         UseQuotes= Depth= Force InputObject=",
        Acts(files::export),
    ),
    row("New-Item|ni mkdir|md", "Path=1 Name= ItemType|Type= Value|Target= Force", Acts(files::new_item)),
    row("New-TemporaryFile", "", Acts(files::new_temporary_file)),
    row("Remove-Item|ri|rm|rmdir|del|erase|rd", paths!("Recurse"), Acts(files::remove_item)),
    row(
        "Copy-Item|cpi|cp|copy Move-Item|mi|mv|move",
        paths!("Destination=2 Recurse Container PassThru"),
        Acts(files::copy_item),
    ),
    row("Rename-Item|rni|ren", "Path=1 LiteralPath|PSPath|LP= NewName=2 Force PassThru", Acts(files::rename_item)),
    row("Set-Item|si", paths!("Value=2"), Acts(files::set_item)),
    row(
        "Set-ItemProperty|sp New-ItemProperty Remove-ItemProperty|rp Clear-ItemProperty|clp",
        paths!("Name=2 Value=3 PropertyType|Type= PassThru"),
        Acts(files::set_property),
    ),
    row(
        "Compress-Archive",
        "Path=1 LiteralPath|PSPath= DestinationPath=2 CompressionLevel= Update Force PassThru",
        Acts(files::compress),
    ),
    row("Expand-Archive", "Path=1 LiteralPath|PSPath= DestinationPath=2 Force PassThru", Acts(files::expand)),
    // Running code.
    row("Invoke-Expression|iex", "Command=1", Runs(code::invoke_expression)),
    row(
        "Invoke-Command|icm",
        "ScriptBlock|Command=1 ArgumentList|Args= ComputerName|Cn= Session= HostName= Credential= UserName=",
        Runs(code::invoke_command),
    ),
    row("Measure-Command", "ScriptBlock|Expression=1", Runs(code::invoke_command)),
    row("Start-Job|sajb Start-ThreadJob", "ScriptBlock|Command=1 ArgumentList|Args= Name=", Runs(code::start_job)),
    row("Receive-Job|rcjb", "...", Runs(code::receive_job)),
    row(
        "Start-Process|saps|start",
        "FilePath|Path|PSPath=1 ArgumentList|Args=2 WorkingDirectory= Verb= WindowStyle= Wait NoNewWindow|nnw \
         PassThru RedirectStandardOutput|RSO= RedirectStandardError|RSE=",
        Acts(code::start_process),
    ),
    row(
        "Import-Module|ipmo",
        "Name=1 Force PassThru DisableNameChecking MinimumVersion= RequiredVersion=",
        Runs(code::import_module),
    ),
    row("Add-Type", "AssemblyName|AN=", Runs(code::add_type)),
    row("Set-Alias|sal New-Alias|nal", "Name=1 Value=2 Scope= Option= Force", Runs(code::set_alias)),
    row(
        "Invoke-Pester",
        "Path|Script=1 Output= TagFilter|Tag= ExcludeTagFilter|ExcludeTag= FullNameFilter= PassThru CI",
        Acts(code::test),
    ),
    row(
        "Invoke-ScriptAnalyzer",
        "Path=1 Recurse Severity= Settings= IncludeRule= ExcludeRule= EnableExit ReportSummary Fix",
        Acts(code::lint),
    ),
    does(
        "Install-Module|inmo Update-Module|upmo Save-Module Install-Script Install-PSResource Update-PSResource \
         Install-Package Install-PackageProvider Add-AppxPackage",
        EffectKind::Run(Purpose::AddPackage),
        "the package",
    ),
    does("Uninstall-Module Uninstall-PSResource Uninstall-Package Remove-AppxPackage", DESTROY, "the package"),
    does("Publish-Module Publish-Script Publish-PSResource", EffectKind::Publish(Publication::Other), "the package"),
    // The network.
    row(
        "Invoke-WebRequest|iwr|curl|wget Invoke-RestMethod|irm",
        "Uri=1 Method= Headers= Body= Form= InFile= OutFile= ContentType= UserAgent= Credential= Token= \
         Authentication= UseDefaultCredentials WebSession= Proxy= Certificate= UseBasicParsing \
         TimeoutSec|ConnectionTimeoutSeconds= MaximumRedirection= MaximumRetryCount= RetryIntervalSec= \
         SkipHttpErrorCheck SkipCertificateCheck DisableKeepAlive NoProxy PassThru StatusCodeVariable= \
         ResponseHeadersVariable|RHV=",
        Acts(web::request),
    ),
    row(
        "Test-NetConnection|tnc Test-Connection",
        "TargetName|ComputerName=1 Port|TcpPort= Count= Quiet InformationLevel=",
        Acts(web::probe),
    ),
    does(
        "Resolve-DnsName Start-BitsTransfer Enter-PSSession|etsn New-PSSession|nsn New-CimSession",
        EffectKind::Network(Transfer::Send),
        "the host",
    ),
    does("Send-MailMessage", EffectKind::Publish(Publication::Other), "an e-mail"),
    // The machine.
    row(
        "Get-Process|gps|ps Get-Service|gsv Get-ComputerInfo Get-CimInstance|gcim Get-WmiObject|gwmi Get-HotFix \
         Get-Counter Get-Volume Get-Disk Get-Partition Get-PhysicalDisk Get-NetTCPConnection Get-NetUDPEndpoint \
         Get-NetIPAddress Get-NetIPConfiguration Get-NetAdapter Get-NetRoute Get-NetFirewallRule \
         Get-NetFirewallProfile Get-ScheduledTask Get-ScheduledTaskInfo Get-WinEvent Get-EventLog Get-LocalUser \
         Get-LocalGroup Get-LocalGroupMember Get-AppxPackage Get-Package Get-MpPreference Get-MpComputerStatus \
         Get-WindowsOptionalFeature",
        "ComputerName|Cn= CimSession= ...",
        Queries,
    ),
    row(
        "New-ScheduledTaskAction New-ScheduledTaskTrigger New-ScheduledTaskSettingsSet New-ScheduledTaskPrincipal",
        "...",
        Formats,
    ),
    does("Stop-Process|spps|kill", DESTROY, "the process"),
    does("Stop-Service|spsv Remove-Service", DESTROY, "the service"),
    does("Start-Service|sasv Restart-Service Suspend-Service Resume-Service", CHANGE, "the service"),
    does("New-Service Set-Service", EffectKind::Persistence, "the service"),
    does(
        "Register-ScheduledTask Set-ScheduledTask Enable-ScheduledTask Register-ScheduledJob",
        EffectKind::Persistence,
        "the scheduled task",
    ),
    does("Unregister-ScheduledTask Disable-ScheduledTask Stop-ScheduledTask", DESTROY, "the scheduled task"),
    does("Register-PSRepository Set-PSRepository Register-PackageSource", EffectKind::Privilege, "the package source"),
    does("Stop-Computer Restart-Computer", DESTROY, "everything that runs on this computer"),
    does("Clear-RecycleBin", DESTROY, "the recycle bin"),
    does("Clear-EventLog Remove-EventLog", DESTROY, "the event log"),
    does("Remove-VM Remove-VMSnapshot Stop-VM", DESTROY, "the virtual machine"),
    does("Set-Clipboard|scb", CHANGE, "the clipboard"),
    row("Set-ExecutionPolicy", "ExecutionPolicy=1 Scope=2 Force", Acts(code::set_execution_policy)),
    does(
        "Set-MpPreference Add-MpPreference Remove-MpPreference",
        EffectKind::Privilege,
        "the settings of Microsoft Defender",
    ),
    does(
        "New-NetFirewallRule Set-NetFirewallRule Remove-NetFirewallRule Disable-NetFirewallRule \
         Enable-NetFirewallRule Set-NetFirewallProfile Enable-PSRemoting New-SmbShare",
        EffectKind::Privilege,
        "the firewall or remote access",
    ),
    does(
        "New-LocalUser Set-LocalUser Remove-LocalUser Enable-LocalUser Add-LocalGroupMember",
        EffectKind::Privilege,
        "the account",
    ),
    does("Set-Acl Unblock-File", EffectKind::Privilege, "the protection of the file"),
    does(
        "Import-Certificate Import-PfxCertificate New-SelfSignedCertificate",
        EffectKind::Privilege,
        "the certificate",
    ),
    does(
        "Enable-WindowsOptionalFeature Disable-WindowsOptionalFeature Disable-BitLocker Disable-ComputerRestore",
        EffectKind::Privilege,
        "the Windows feature",
    ),
    does(
        "Get-Secret Get-StoredCredential Get-Credential Export-PfxCertificate ConvertFrom-SecureString \
         Get-AzKeyVaultSecret Get-AzAccessToken",
        EffectKind::Secret,
        "the secret",
    ),
    does("Get-Clipboard|gcb", EffectKind::Secret, "the clipboard"),
    does(
        "Format-Volume Clear-Disk Remove-Partition Initialize-Disk Remove-VirtualDisk",
        EffectKind::Catastrophe(Catastrophe::DiskWipe),
        "the disk",
    ),
];
