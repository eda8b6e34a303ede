import pytest

from sprag.calls import kinds


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (r"Set-Location C:\shop; Write-Host 'ready'", "neutral"),
        (r"Get-ChildItem 'C:\shop\src\' -Recurse | select -First 5", "lookup"),
        ("$rows = gc a.txt | Where-Object { $_ -match 'x' }; \"$($rows.Count) rows\"", "lookup"),
        ('git diff | Out-File -Encoding utf8 "$env:TEMP\\diff.txt"', "lookup"),
        ("$env:CI = '1'; npm test 2>&1 | Select-Object -Last 20", "check"),
        ("INVOKE-PESTER -Path tests *> $null", "check"),
        ("pytest | Tee-Object -FilePath run.log", "check"),
        (r".\gradlew.bat test", "check"),
        (r"& 'C:\tools\ship.exe'", "change"),
        ("Get-ChildItem *.tmp | ForEach-Object { Remove-Item $_ }", "change"),
        ("Get-ChildItem *.tmp | % { $_.Delete() }", "change"),
        ("[IO.File]::WriteAllText('a.md', 'x')", "change"),
        ("(Get-Content a.md) -replace 'x', 'y' | Set-Content a.md", "edit"),
        ("Add-Content -Value 'x' -Path a.md", "edit"),
        ("'x' > a.md", "edit"),
    ],
)
def test_what_a_powershell_line_does(line, kind):
    assert kinds.of_call("PowerShell", line) == kind
