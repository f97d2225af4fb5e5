# SPDX-License-Identifier: MIT
doc_dir = get_option('datadir') / 'doc/kvmpress'
install_subdir('../docs', install_dir: doc_dir)
install_data('../README.md', '../CHANGELOG.md', install_dir: doc_dir)

pages = {}
foreach name, program : programs
  pages += {name: [program]}
  install_data('completion.bash', rename: name,
    install_dir: get_option('datadir') / 'bash-completion/completions')
endforeach
foreach name : ['ab', 'build', 'compare', 'doctor', 'image', 'list', 'report', 'restore', 'run',
                'selftest', 'series', 'shell', 'stress']
  pages += {'kvmpress-' + name: [programs['kvmpress'], name]}
endforeach
foreach name, command : pages
  custom_target(name + '.1', output: name + '.1', capture: true,
    command: [files('make-manual'), get_option('prefix') / doc_dir / 'docs', command],
    install: true, install_dir: get_option('mandir') / 'man1')
endforeach
