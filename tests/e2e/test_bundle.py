def test_the_plugin_validates(lab):
    run = lab.claude("plugin", "validate", str(lab.bundle))
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Validation passed" in run.stdout
