<?xml version="1.0"?>
<ruleset name="mailqueue">
	<description>The WordPress coding standards, less the rules that do not fit this plugin.</description>
	<file>.</file>
	<arg name="extensions" value="php"/>
	<rule ref="WordPress-Extra">
		<!-- Classes are autoloaded by their names. -->
		<exclude name="WordPress.Files.FileName"/>
		<!-- Table names and lists of integer ids are joined in; every other value is prepared. -->
		<exclude name="WordPress.DB.PreparedSQL"/>
		<!-- PHPMailer's properties. -->
		<exclude name="WordPress.NamingConventions.ValidVariableName.UsedPropertyNotSnakeCase"/>
		<!-- Messages are plain text, escaped where they are shown. -->
		<exclude name="WordPress.Security.EscapeOutput.ExceptionNotEscaped"/>
		<!-- wp_json_encode() would quietly alter an address that it cannot encode. -->
		<exclude name="WordPress.WP.AlternativeFunctions.json_encode_json_encode"/>
		<!-- The webhook's format is base64, its heartbeat is every minute, and faults are logged. -->
		<exclude name="WordPress.PHP.DiscouragedPHPFunctions"/>
		<exclude name="WordPress.WP.CronInterval"/>
		<exclude name="WordPress.PHP.DevelopmentFunctions.error_log_error_log"/>
		<exclude name="Universal.Operators.DisallowShortTernary"/>
	</rule>
</ruleset>
