import strings from '../../extension/options/strings.json' with { type: 'json' };
import {
  type NameOf,
  rangeOf,
  SETTING_NAMES,
  type SettingName,
  SettingsSchema,
} from '../../extension/settings.ts';

function ruleOf(name: SettingName): object {
  const schema = SettingsSchema.entries[name].wrapped;
  switch (schema.type) {
    case 'boolean':
      return { type: 'boolean' };
    case 'picklist':
      return { type: 'string', enum: schema.options };
    case 'array':
      return { type: 'array', items: { type: 'string' } };
    case 'number': {
      const { min, max } = rangeOf(name as NameOf<number>);
      return { type: 'integer', minimum: min, maximum: max };
    }
  }
}

/** The settings in the dialect of JSON Schema that Chrome checks policies against. */
export function managedSchema(): object {
  const properties = SETTING_NAMES.map((name) => [
    name,
    {
      title: strings[`setting_${name}`],
      description: strings[`setting_${name}_hint`],
      ...ruleOf(name),
    },
  ]);
  return { type: 'object', properties: Object.fromEntries(properties) };
}
